import { accessSync, constants } from 'node:fs';
import { release } from 'node:os';
import { z } from 'zod';
import { messageOf } from '../contract/refusal';
import { temporaryBase } from './folders';
import {
  allRequirements,
  assertPlatform,
  installRemedy,
  missingOf,
  packagesOf,
  type Requirement,
} from './requirements';

const check = z.strictObject({
  name: z.string(),
  status: z.enum(['ok', 'missing']),
  /** Whether no desktop starts without it. */
  required: z.boolean(),
  /** The Debian or Ubuntu package that holds it. */
  package: z.string().optional(),
  detail: z.string().optional(),
});

export const doctorReport = z.strictObject({
  schema_version: z.literal(1),
  /** Whether everything required is there. */
  ok: z.boolean(),
  system: z.strictObject({ platform: z.string(), arch: z.string(), release: z.string(), node: z.string() }),
  checks: z.array(check),
  /** What `install-deps` would install. */
  missing_packages: z.array(z.string()),
  remedies: z.array(z.string()),
});

export type Check = z.output<typeof check>;
export type DoctorReport = z.output<typeof doctorReport>;

/** Says whether this machine can run private desktops. It writes nothing, and leaves nothing running. */
export function diagnose(): DoctorReport {
  const platform = condition('Linux and Node', assertPlatform);
  const supported = platform.status === 'ok';
  const conditions = [platform, ...(supported ? [writableTemporaryFolder()] : [])];
  const requirements = supported ? allRequirements : [];
  const missing = missingOf(requirements);
  const checks = [...conditions, ...requirements.map((one) => checkOf(one, !missing.includes(one)))];
  return {
    schema_version: 1,
    ok: checks.every(({ status, required }) => status === 'ok' || !required),
    system: { platform: process.platform, arch: process.arch, release: release(), node: process.versions.node },
    checks,
    missing_packages: packagesOf(missing),
    remedies: missing.length > 0 ? [`Missing packages: ${packagesOf(missing).join(' ')}. ${installRemedy}`] : [],
  };
}

function checkOf({ name, package: from, onlyFor }: Requirement, present: boolean): Check {
  const optional = onlyFor && { detail: `only for ${onlyFor}` };
  return { name, status: present ? 'ok' : 'missing', required: !onlyFor, package: from, ...optional };
}

/** Something required that no package provides. */
function condition(name: string, assert: () => void, remedy = ''): Check {
  try {
    assert();
    return { name, status: 'ok', required: true };
  } catch (error) {
    return { name, status: 'missing', required: true, detail: `${messageOf(error)}${remedy}` };
  }
}

function writableTemporaryFolder(): Check {
  const writable = (): void => accessSync(temporaryBase(), constants.W_OK | constants.X_OK);
  return condition('a writable temporary folder', writable, '. Set TMPDIR to one.');
}
