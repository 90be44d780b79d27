import { type ExtensionContext, languages, workspace } from "vscode";
import { registerCommands } from "./commands";
import { DOCUMENTS, Server } from "./server";
import { SECTION } from "./settings";
import { showStatus } from "./status";

const server = new Server();

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    ...registerCommands(server),
    showStatus(server),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.executable`)) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );

  // Plain text activates extensions in almost every window, so wait until prose is really open.
  const startForProse = () => {
    if (workspace.textDocuments.some((document) => languages.match(DOCUMENTS, document))) {
      waiting.dispose();
      void server.ensureRunning();
    }
  };
  const waiting = workspace.onDidOpenTextDocument(startForProse, null, context.subscriptions);
  startForProse();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
