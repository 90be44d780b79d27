import { randomUUID } from "node:crypto";
import { ProgressLocation, window } from "vscode";
import { type LanguageClient, WorkDoneProgress } from "vscode-languageclient/node";
import { SECTION } from "./settings";

/** In a notification: the language client's status-bar spinner hides the Cancel button. */
export async function executeWithProgress(
  client: LanguageClient,
  command: string,
  args: string[],
): Promise<void> {
  const options = { location: ProgressLocation.Notification, title: SECTION, cancellable: true };
  await window.withProgress(options, async (bar, cancellation) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (update) => {
      if (update.kind !== "end") {
        const increment = Math.max(0, (update.percentage ?? 0) - shown);
        shown += increment;
        bar.report({ message: update.kind === "begin" ? update.title : update.message, increment });
      }
    });
    try {
      const params = { command, arguments: args, workDoneToken };
      await client.sendRequest("workspace/executeCommand", params, cancellation);
    } catch (error) {
      if (!cancellation.isCancellationRequested) {
        void window.showErrorMessage((error as Error).message);
      }
    } finally {
      listener.dispose();
    }
  });
}
