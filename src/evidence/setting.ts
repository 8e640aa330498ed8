import { release } from 'node:os';
import { isAlive, pidSpace } from '../../native/linux/procfs';
import type { DesktopSettings } from '../contract/desktop';
import { formatVersion, type OwnedProcesses, type Setting } from '../contract/evidence';
import { packageVersion } from '../contract/package';
import type { ProcessIdentity } from '../contract/processes';

/** This machine, and the desktop on it if there is one. */
export function settingOf(desktop?: DesktopSettings, shard?: Setting['shard'] | null): Setting {
  return {
    deskwright: packageVersion,
    node: process.versions.node,
    system: `${process.platform} ${release()} ${process.arch}`,
    boot_id: pidSpace().boot_id,
    shard: shard ?? undefined,
    desktop: desktop && {
      desktopKind: desktop.desktopKind,
      desktopSize: desktop.desktopSize,
      compositor: desktop.compositor,
    },
  };
}

/** Call after teardown. Another machine cannot look at these processes, so it will go by this verdict. */
export function teardownOf(processes: ProcessIdentity[]): OwnedProcesses {
  return { version: formatVersion, processes, teardown: processes.some(isAlive) ? 'survivors' : 'clean' };
}

export function assertNoSurvivors(processes: ProcessIdentity[]): void {
  const pids = processes.filter(isAlive).map(({ pid }) => pid);
  if (pids.length > 0)
    throw new Error(`These processes outlived their desktop, and must be ended by hand: ${pids.join(', ')}.`);
}
