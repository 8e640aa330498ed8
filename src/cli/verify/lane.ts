// What the command tells the test runner that it starts.
import type { DesktopSettings } from '../../contract/desktop';

export type LaneDesktop = Pick<DesktopSettings, 'desktopKind' | 'desktopDisposable' | 'compositor'>;

export const laneVariable = 'DESKWRIGHT_LANE';

export interface LaneProject {
  name: string;
  driver: string | undefined;
  cells: string[];
}

export interface Lane {
  directory: string;
  /** For the runner's own output. */
  scratch: string;
  /** Where the command was run: a driver's relative paths start there. */
  root: string;
  projects: LaneProject[];
  desktop: LaneDesktop;
  workers: number;
  timeoutMs: number;
}

export function currentLane(): Lane {
  return JSON.parse(process.env[laneVariable]!) as Lane;
}
