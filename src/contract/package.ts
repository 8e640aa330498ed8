import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder that holds our package.json, in a checkout or an installed copy. */
export const packageRoot = join(__dirname, '../../..');

export const { version: packageVersion, engines } = JSON.parse(
  readFileSync(join(packageRoot, 'package.json'), 'utf8'),
) as {
  version: string;
  engines: { node: string };
};
