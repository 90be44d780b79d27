import {
  commands,
  CompletionTriggerKind,
  Disposable,
  InlineCompletionTriggerKind,
  type Position,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
  workspace,
} from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { SECTION } from "./settings";

/** While this context key is set, package.json gives Enter and the arrow keys back to the text. */
const MENU_IS_UNASKED = `${SECTION}.menuIsUnasked`;
const ENTER_MENU = `${SECTION}.enterMenu`;
const ACCEPTED = `${SECTION}.accepted`;

const placeOf = (document: TextDocument, position: Position) =>
  [document.uri, document.version, position.line, position.character].join();

const itemsOf = <Item>(reply: Item[] | { items: Item[] } | null | undefined) =>
  reply && "items" in reply ? reply.items : (reply ?? []);

/** Has the editor tell us when this text is accepted. */
const onAccepting = (text: string) => ({ title: "", command: ACCEPTED, arguments: [text] });

/** VS Code reports typing and Ctrl+Space alike, so this tells them apart. */
function opensByItself(document: TextDocument): boolean {
  const quick = workspace.getConfiguration("editor", document).get("quickSuggestions");
  const choice = (quick as { other?: unknown })?.other ?? quick;
  // The Source Control box ignores that setting, and opens its menu only after a space.
  return choice !== "off" && choice !== false && document.languageId !== "scminput";
}

/** Keeps the writer's keys theirs, and lets Tab after Tab take the next word. */
export class Typing {
  private isUnasked = false;
  private claimsKeys = false;
  /** The document's latest edit typed a letter or a space, and no menu has been requested since. */
  private hasJustTyped = false;
  /** Where the latest edit ended. The Source Control box has no selection to ask. */
  private editedAt?: string;
  /** Set from a typed space until the next edit. */
  private space?: { isMenuOurs: boolean };
  private accepted?: { place?: string; word: string };

  register(): Disposable {
    return Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.follow(event)),
      commands.registerCommand(ENTER_MENU, async (move: string) => {
        this.isUnasked = false;
        await this.claimKeys(false);
        await commands.executeCommand(move);
      }),
      commands.registerCommand(ACCEPTED, (text: string) => this.offerNextWord(text)),
    );
  }

  readonly middleware: Middleware = {
    provideCompletionItem: async (document, position, context, token, next) => {
      if (context.triggerKind === CompletionTriggerKind.TriggerCharacter) {
        this.isUnasked = true;
      } else if (context.triggerKind === CompletionTriggerKind.Invoke) {
        this.isUnasked = this.space?.isMenuOurs || (this.hasJustTyped && opensByItself(document));
      }
      this.hasJustTyped = false;
      const reply = await next(document, position, context, token);
      const items = itemsOf(reply);
      for (const item of items) {
        item.command = onAccepting(String(item.insertText));
      }
      if (!token.isCancellationRequested) {
        await this.claimKeys(this.isUnasked && items.length > 0);
      }
      return reply;
    },

    provideInlineCompletionItems: async (document, position, context, token, next) => {
      if (this.accepted?.place === placeOf(document, position)) {
        const selected = { range: new Range(position, position), text: this.accepted.word };
        context = {
          triggerKind: InlineCompletionTriggerKind.Invoke,
          selectedCompletionInfo: selected,
        };
      }
      const reply = await next(document, position, context, token);
      for (const item of itemsOf(reply)) {
        item.command = onAccepting(String(item.insertText));
      }
      return reply;
    },
  };

  /** A fast typist's space can come before we provide for a comment, and so trigger nothing. */
  async openMissedMenu({ document, selection }: TextEditor): Promise<void> {
    const triggers = workspace.getConfiguration("editor", document).suggestOnTriggerCharacters;
    const isThere = this.editedAt === placeOf(document, selection.active);
    if (triggers && isThere && this.space && this.hasJustTyped) {
      this.space.isMenuOurs = true;
      await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  }

  private follow({ document, contentChanges: [change] }: TextDocumentChangeEvent): void {
    if (change && document.uri.scheme !== "output") {
      this.editedAt = placeOf(document, change.range.start.translate(0, change.text.length));
      this.space = change.text === " " ? { isMenuOurs: false } : undefined;
      this.hasJustTyped = /^[\p{L}\p{M} ]+$/u.test(change.text);
      // After any other character, such as LaTeX's backslash, a menu is another extension's.
      if (!/^[\p{L}\p{M} '’]?$/u.test(change.text)) {
        void this.claimKeys(false);
      }
    }
  }

  private async claimKeys(claims: boolean): Promise<void> {
    if (claims !== this.claimsKeys) {
      this.claimsKeys = claims;
      await commands.executeCommand("setContext", MENU_IS_UNASKED, claims);
    }
  }

  private async offerNextWord(text: string): Promise<void> {
    const word = text.split(" ").at(-1);
    this.hasJustTyped = false;
    if (word) {
      this.accepted = { place: this.editedAt, word };
      await commands.executeCommand("editor.action.inlineSuggest.trigger");
    }
  }
}
