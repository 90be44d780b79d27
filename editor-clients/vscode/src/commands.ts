import { commands, type Disposable, Uri, window, workspace } from "vscode";
import type { Server } from "./server";
import { configuration, SECTION, toggle } from "./settings";

function savedFile(): Uri[] {
  const document = window.activeTextEditor?.document;
  if (document?.uri.scheme === "file" && !document.isDirty) {
    return [document.uri];
  }
  void window.showWarningMessage("Save the file first: ngram-lsp learns from files on disk.");
  return [];
}

async function pickFolder(openLabel: string): Promise<Uri[]> {
  const options = { canSelectFiles: false, canSelectFolders: true, openLabel };
  return (await window.showOpenDialog(options)) ?? [];
}

function workspaceFolders(): Uri[] {
  if (!workspace.workspaceFolders?.length) {
    void window.showWarningMessage("No folder is open.");
  }
  return workspace.workspaceFolders?.map((folder) => folder.uri) ?? [];
}

/** From the server's list, since a source may have been deleted or moved. */
async function pickSource(server: Server): Promise<Uri[]> {
  const sources = (await server.sources()).map((source) => Uri.parse(source));
  const placeHolder = sources.length ? "The source to forget" : "Nothing has been learned yet";
  const choices = sources.map((uri) => ({ label: uri.fsPath, uri }));
  const chosen = await window.showQuickPick(choices, { placeHolder });
  return chosen ? [chosen.uri] : [];
}

async function toggleUnlessOverruled(server: Server): Promise<void> {
  const document = window.activeTextEditor?.document;
  const isOff = document && server.statusOf(document.uri) === "off";
  if (isOff && configuration(document).get("enabled")) {
    void window.showWarningMessage(
      "ngram-lsp is off because .ngram-lsp.toml or your settings.toml says enabled = false.",
    );
  } else {
    await toggle(document);
  }
}

export function registerCommands(server: Server): Disposable[] {
  // With no argument, retrain rebuilds and forget erases everything: never send that by accident.
  const onSources = async (command: string, sources: Uri[]) => {
    if (sources.length > 0) {
      await server.execute(command, ...sources.map(String));
    }
  };

  const handlers: Record<string, (clicked?: Uri) => unknown> = {
    retrainFile: () => onSources("retrain", savedFile()),
    retrainFolder: async (clicked) =>
      onSources("retrain", clicked ? [clicked] : await pickFolder("Retrain")),
    retrainWorkspace: () => onSources("retrain", workspaceFolders()),
    rebuild: () => server.execute("retrain"),
    forgetFile: () => onSources("forget", savedFile()),
    forgetFolder: async () => onSources("forget", await pickFolder("Forget")),
    forgetSource: async () => onSources("forget", await pickSource(server)),
    forgetEverything: async () => {
      const question = "Erase all that ngram-lsp learned from your writing?";
      if (await window.showWarningMessage(question, { modal: true }, "Erase")) {
        await server.execute("forget");
      }
    },
    block: async () => {
      const word = (await window.showInputBox({ prompt: "The word never to suggest" }))?.trim();
      if (word) {
        await server.execute("blockWord", word);
      }
    },
    alternatives: () =>
      commands.executeCommand("editor.action.refactor", {
        kind: "refactor.rewrite.word",
        apply: "never",
      }),
    toggle: () => toggleUnlessOverruled(server),
    restart: () => server.restart(),
  };
  return Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`${SECTION}.${name}`, handler),
  );
}
