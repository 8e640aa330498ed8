// What the command tells the test runner that it starts.
export const laneVariable = 'DESKWRIGHT_LANE';

export interface Lane {
  directory: string;
  /** For the runner's own output. */
  scratch: string;
  cells: string[];
  compositor: boolean;
  workers: number;
  timeoutMs: number;
}

export function currentLane(): Lane {
  return JSON.parse(process.env[laneVariable]!) as Lane;
}
