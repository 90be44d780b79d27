import {
  commands,
  Disposable,
  languages,
  type Position,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import {
  type CompletionList,
  CompletionRequest,
  CompletionTriggerKind,
  InlineCompletionRequest,
  type LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import { CODE_DOCUMENTS, PROSE_DOCUMENTS, servedDocuments } from "./documents";

/**
 * In code, we provide suggestions only while the cursor is in a comment. Even with nothing to offer,
 * a provider delays the language's own menu, and one that a space triggers can keep it shut.
 */
export function suggestOnlyInComments(client: LanguageClient): StaticFeature {
  let following: Disposable | undefined;
  return {
    fillClientCapabilities: () => {},
    initialize: () => (following = followCursor(client)),
    getState: () => ({ kind: "static" }),
    clear: () => following?.dispose(),
  };
}

function followCursor(client: LanguageClient): Disposable {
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
  let afterSpace: Position | undefined; // if the latest edit typed one
  const follow = async (editor = window.activeTextEditor) => {
    if (!editor || editor !== window.activeTextEditor || !isCode(editor)) {
      return;
    }
    const turn = ++latest;
    const menu = await menuAtCursor(client, editor);
    if (turn !== latest || !menu || menu.isIncomplete === isInComment) {
      return;
    }
    isInComment = menu.isIncomplete; // which the server's menu is exactly in prose
    if (!isInComment) {
      features.forEach((feature) => feature?.unregister("code"));
      return;
    }
    provideFor("code", CODE_DOCUMENTS);
    // Fast typing outruns us, and its last space then triggered nothing.
    if (afterSpace?.isEqual(editor.selection.active) && menu.items.length > 0) {
      await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  };
  void follow();
  return Disposable.from(
    window.onDidChangeActiveTextEditor(follow),
    window.onDidChangeTextEditorSelection((event) => follow(event.textEditor)),
    workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
      const triggers = workspace.getConfiguration("editor", document).suggestOnTriggerCharacters;
      afterSpace = triggers && change?.text === " " ? change.range.start.translate(0, 1) : undefined;
    }),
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
