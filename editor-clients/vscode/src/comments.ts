import { Disposable, languages, type TextEditor, window } from "vscode";
import {
  type CompletionList,
  CompletionRequest,
  CompletionTriggerKind,
  InlineCompletionRequest,
  type LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import { CODE_DOCUMENTS, PROSE_DOCUMENTS, servedDocuments } from "./documents";
import type { Typing } from "./typing";

/**
 * In code, we provide suggestions only while the cursor is in a comment. Even with nothing to offer,
 * a provider delays the language's own menu, and one that a space triggers can keep it shut.
 */
export function suggestOnlyInComments(client: LanguageClient, typing: Typing): StaticFeature {
  let following: Disposable | undefined;
  return {
    fillClientCapabilities: () => {},
    initialize: () => (following = followCursor(client, typing)),
    getState: () => ({ kind: "static" }),
    clear: () => following?.dispose(),
  };
}

function followCursor(client: LanguageClient, typing: Typing): Disposable {
  const { completionProvider } = client.initializeResult?.capabilities ?? {};
  const features = [
    client.getFeature(CompletionRequest.method),
    client.getFeature(InlineCompletionRequest.method),
  ];
  const provideFor = (id: string, documentSelector: typeof PROSE_DOCUMENTS) => {
    for (const feature of features) {
      feature?.register({ id, registerOptions: { ...completionProvider, documentSelector } });
    }
  };
  features.forEach((feature) => feature?.clear());
  provideFor("prose", PROSE_DOCUMENTS);

  let isInComment = false;
  let latest = 0;
  const follow = async (editor = window.activeTextEditor) => {
    if (!editor || editor !== window.activeTextEditor || !isCode(editor)) {
      return;
    }
    const turn = ++latest;
    const menu = await menuAtCursor(client, editor);
    if (turn !== latest || !menu) {
      return;
    }
    // The server's menu is incomplete exactly in prose.
    if (menu.isIncomplete && !isInComment) {
      provideFor("code", CODE_DOCUMENTS);
    } else if (!menu.isIncomplete && isInComment) {
      features.forEach((feature) => feature?.unregister("code"));
    }
    isInComment = menu.isIncomplete;
    if (menu.items.length > 0) {
      await typing.openMissedMenu(editor);
    }
  };
  void follow();
  return Disposable.from(
    window.onDidChangeActiveTextEditor(follow),
    window.onDidChangeTextEditorSelection((event) => follow(event.textEditor)),
  );
}

const isCode = ({ document }: TextEditor) =>
  languages.match(CODE_DOCUMENTS, document) && languages.match(servedDocuments(), document);

async function menuAtCursor(client: LanguageClient, { document, selection }: TextEditor) {
  const params = {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
    context: { triggerKind: CompletionTriggerKind.TriggerForIncompleteCompletions },
  };
  const reply = await client.sendRequest(CompletionRequest.type, params).catch(() => null);
  return reply as CompletionList | null;
}
