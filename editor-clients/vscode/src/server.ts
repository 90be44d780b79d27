import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { commands, EventEmitter, type Uri, window } from "vscode";
import {
  CloseAction,
  ErrorAction,
  type ErrorHandler,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import which from "which";
import { suggestOnlyInComments } from "./comments";
import { servedDocuments } from "./documents";
import { executeWithProgress } from "./progress";
import { chosenSettings, configuration, SECTION } from "./settings";
import type { Typing } from "./typing";

export type Status = "on" | "rescoring" | "off" | "excluded";

const MOST_RESTARTS = 3;

/** An editor started from the desktop often lacks the folder that pipx and uv install into. */
function findProgram(name: string): Promise<string | null> {
  const path = [process.env.PATH, join(homedir(), ".local", "bin")].join(delimiter);
  return which(name.replace(/^~(?=[\\/])/, homedir), { path, nothrow: true });
}

async function reportFailure(message: string, showLog?: () => void): Promise<void> {
  const choices = ["Restart", "Set Its Path", ...(showLog ? ["Show Log"] : [])];
  const choice = await window.showErrorMessage(message, ...choices);
  if (choice === "Restart") {
    await commands.executeCommand(`${SECTION}.restart`);
  } else if (choice === "Show Log") {
    showLog?.();
  } else if (choice) {
    await commands.executeCommand("workbench.action.openSettings", `${SECTION}.executable`);
  }
}

/** Logs its errors. The library would show each broken pipe in a pop-up of its own. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The server process. */
export class Server {
  private client?: LanguageClient;
  private starting = Promise.resolve();
  private readonly output = window.createOutputChannel(SECTION, { log: true });
  private readonly changed = new EventEmitter<void>();
  private readonly statuses = new Map<string, Status>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly typing: Typing) {}

  /** What the settings files, which only the server reads, make of a document. */
  statusOf(uri: Uri): Status {
    return this.statuses.get(uri.toString()) ?? "on";
  }

  get state(): State {
    return this.client?.state ?? State.Stopped;
  }

  /** Restarts queue up, so that two never leave two processes. */
  restart(): Promise<void> {
    this.starting = this.starting
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.output.error(error));
    return this.starting;
  }

  async stop(): Promise<void> {
    await this.client?.dispose().catch((error) => this.output.error(error));
    this.client = undefined;
  }

  async ensureRunning(): Promise<void> {
    await this.starting;
    if (this.state !== State.Running) {
      await this.restart();
    }
  }

  /** The server reports success itself. */
  async execute(command: string, ...args: string[]): Promise<void> {
    await this.ensureRunning();
    if (this.client?.isRunning()) {
      await executeWithProgress(this.client, `${SECTION}.${command}`, args);
    }
  }

  /** The URIs of what was learned from. */
  async sources(): Promise<string[]> {
    await this.ensureRunning();
    return commands.executeCommand(`${SECTION}.sources`);
  }

  async sendSettings(): Promise<void> {
    if (this.state === State.Running) {
      const settings = { [SECTION]: chosenSettings() };
      await this.client?.sendNotification("workspace/didChangeConfiguration", { settings });
    }
  }

  private async start(): Promise<void> {
    const name = configuration().get<string>("executable") || SECTION;
    const command = await findProgram(name);
    if (!command) {
      void reportFailure(
        `Cannot find the ${name} program. Install it with "pipx install FOLDER", ` +
          "where FOLDER is your copy of ngram-lsp's source, then restart the server.",
      );
      return;
    }
    this.client = new QuietClient(
      SECTION,
      SECTION,
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: servedDocuments(),
        initializationOptions: () => chosenSettings(),
        initializationFailedHandler: () => false,
        errorHandler: this.restartingAfterCrashes(command),
        outputChannel: this.output,
        // A request cut short by a restart belongs in the log, not in a pop-up.
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          ...this.typing.middleware,
          didClose: (document, next) => {
            this.statuses.delete(document.uri.toString());
            return next(document);
          },
          workspace: {
            configuration: ({ items }) => items.map((item) => chosenSettings(item.scopeUri)),
          },
        },
      },
    );
    this.client.registerFeature(suggestOnlyInComments(this.client, this.typing));
    this.client.onNotification(`$/${SECTION}/status`, ({ uri, status }) => {
      this.statuses.set(uri, status);
      this.changed.fire();
    });
    this.client.onDidChangeState(() => {
      this.statuses.clear();
      this.changed.fire();
    });
    await this.client.start().catch(() => this.reportStopped(command));
  }

  private restartingAfterCrashes(command: string): ErrorHandler {
    let restarts = 0;
    return {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        const wasRunning = this.state === State.Running;
        if (wasRunning && restarts++ < MOST_RESTARTS) {
          return { action: CloseAction.Restart, handled: true };
        } else if (wasRunning) {
          this.reportStopped(command);
        }
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    };
  }

  private reportStopped(command: string): void {
    const message = `${command} stopped unexpectedly. Its log may say why.`;
    void reportFailure(message, () => this.output.show());
  }
}
