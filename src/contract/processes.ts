/** A process for as long as it lives. A pid alone is not enough, since pids are reused. */
export interface ProcessIdentity {
  boot_id: string;
  pid_namespace: string;
  uid: number;
  pid: number;
  start_time: number;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export interface LaunchRequest {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string | undefined;
  /** It is one of our own witnesses, such as the sentinel or the video encoder, not an app under test. */
  oracle?: boolean;
  /** A Unix socket, whose connection is its standard input and output. */
  socket?: string;
}

/** One launched command, and every process that descends from it. */
export interface Launch {
  readonly command: string;
  readonly oracle: boolean;
  /** The process that was started. It may be a launcher that has since exited. */
  readonly pid: number;
  /** Files that hold what the processes wrote. */
  readonly files: { stdout: string; stderr: string; journal: string };
  /** Set once every process of the launch has ended. */
  readonly exit: Exit | undefined;
  /** Whether `end` was called, so that the exit is no crash. */
  readonly ending: boolean;
  /** How one of the launch's processes ended, where that is known. */
  exitOf(pid: number): Exit | undefined;
  owns(pid: number): boolean;
  state(): LaunchState;
  /** Resolves once no process of the launch is left. */
  end(): Promise<void>;
}

/** A launch as data, for a driver in another process. */
export interface LaunchState extends Pick<Launch, 'command' | 'oracle' | 'pid' | 'files' | 'exit' | 'ending'> {
  /** Every process of the launch descends from this one. */
  guardian: number;
  processes: ProcessIdentity[];
  exits: Record<number, Exit>;
}

export interface Launcher {
  readonly launches: readonly Launch[];
  launch(request: LaunchRequest): Promise<Launch>;
  /** Calls `listener` when a launch is made, or one of its processes ends. Gives the function that ends this. */
  onChange(listener: () => void): () => void;
  /** The pid with its start time, as a key for what is remembered about a process; `undefined` once it exits. */
  keyOf(pid: number): string | undefined;
}

/** Whether a process is of a launch on this desktop. */
export type Owns = (pid: number) => boolean;
