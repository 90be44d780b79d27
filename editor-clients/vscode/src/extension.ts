import { Disposable, type ExtensionContext, languages, type TextDocument, workspace } from "vscode";
import { registerCommands } from "./commands";
import { servedDocuments } from "./documents";
import { Server } from "./server";
import { EXTENSIONS_OWN, SECTION } from "./settings";
import { showStatus } from "./status";
import { Typing } from "./typing";

const typing = new Typing();
const server = new Server(typing);

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    ...registerCommands(server),
    showStatus(server),
    typing.register(),
    workspace.onDidChangeConfiguration(async (change) => {
      if (EXTENSIONS_OWN.some((key) => change.affectsConfiguration(`${SECTION}.${key}`))) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );

  // Plain text activates extensions in almost every window, so wait until prose is really open.
  const startForProse = () => {
    const served = servedDocuments();
    // The Source Control box is open in every repository, whether or not anyone writes in it.
    const isInUse = (document: TextDocument) =>
      languages.match(served, document) && (document.languageId !== "scminput" || document.getText());
    if (workspace.textDocuments.some(isInUse)) {
      waiting.dispose();
      void server.ensureRunning();
    }
  };
  const waiting = Disposable.from(
    workspace.onDidOpenTextDocument(startForProse),
    workspace.onDidChangeTextDocument(startForProse),
  );
  context.subscriptions.push(waiting);
  startForProse();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
