import { Disposable, languages, StatusBarAlignment, window, workspace } from "vscode";
import { State } from "vscode-languageclient/node";
import { servedDocuments } from "./documents";
import type { Server, Status } from "./server";
import { SECTION } from "./settings";

function describe(state: State, status: Status): [icon: string, status: string] {
  if (state === State.Starting) {
    return ["loading~spin", "starting"];
  } else if (state !== State.Running) {
    return ["warning", "not running"];
  } else if (status === "rescoring") {
    return ["check-all", "on, with the rescorer"];
  }
  return status === "excluded"
    ? ["circle-slash", "not checking this file, which is excluded"]
    : [status === "on" ? "check" : "circle-slash", status];
}

/** The status-bar item, shown beside prose. A click lists the commands. */
export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  item.name = SECTION;
  item.command = {
    title: "Show commands",
    command: "workbench.action.quickOpen",
    arguments: [`>${SECTION}: `],
  };

  const update = () => {
    const document = window.activeTextEditor?.document;
    if (document && languages.match(servedDocuments(), document)) {
      const [icon, status] = describe(server.state, server.statusOf(document.uri));
      item.text = `$(${icon}) ${SECTION}`;
      item.tooltip = `${SECTION} is ${status}`;
      item.show();
    } else {
      item.hide();
    }
  };
  update();
  return Disposable.from(
    item,
    server.onDidChange(update),
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidOpenTextDocument(update), // also fires when a document's language changes
    workspace.onDidChangeConfiguration(update),
  );
}
