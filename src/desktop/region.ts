// The desktop's language and time zone. The C library falls back in silence when it lacks either, so both are checked.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { DesktopSettings } from '../contract/desktop';
import { Refusal } from '../contract/refusal';
import type { Folders } from './folders';
import { findProgram } from './requirements';
import type { Services } from './services';

/** Compiling a locale takes a second or two, so its files are kept for this process's later desktops. */
const compiled = new Map<string, [name: string, content: Buffer][]>();

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The variables that select them. A locale that the system has not generated is compiled into the desktop's folder. */
export async function regionEnvironment(
  { desktopLocale, timezoneId }: DesktopSettings,
  folders: Folders,
  services: Services,
): Promise<Record<string, string>> {
  const env: Record<string, string> = timezoneId === undefined ? {} : { TZ: checkedZone(timezoneId) };
  if (desktopLocale === undefined || /^(C|POSIX)\b/.test(desktopLocale)) return env;
  const [, tag, modifier = ''] = /^([^.@]+)[^@]*(@.*)?$/.exec(desktopLocale)!;
  const { language, region } = new Intl.Locale(tag!.replaceAll('_', '-')).maximize();
  const base = region ? `${language}_${region}` : language;
  const name = `${base}.UTF-8${modifier}`;
  if ((await installedLocales()).includes(`${base}.utf8${modifier}`)) return { ...env, LANG: name };

  const source = base + modifier;
  if (!findProgram('localedef') || !isFile(join('/usr/share/i18n/locales', source))) {
    throw new Refusal(
      'desktop_unavailable',
      `This machine lacks the locale ${name} that desktopLocale ${JSON.stringify(desktopLocale)} names. Check the ` +
        'name against /usr/share/i18n/SUPPORTED, which comes with the package locales: apt-get install locales',
    );
  }
  const folder = folders.path(`locales/${name}`);
  for (const [file, content] of compiled.get(name) ?? []) folders.write(`locales/${name}/${file}`, content);
  if (!compiled.has(name)) {
    folders.write(`locales/${name}/LC_CTYPE`, '');
    if (!(await services.run('localedef', ['-i', source, '-f', 'UTF-8', folder], { PATH: process.env.PATH ?? '' })))
      throw new Refusal(
        'desktop_unavailable',
        `localedef could not compile the locale ${name}. Reinstall the package locales.`,
      );
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
      isFile(join(folder, file)),
    );
    compiled.set(
      name,
      files.map((file) => [file, readFileSync(join(folder, file))]),
    );
  }
  return { ...env, LANG: name, LOCPATH: folders.path('locales') };
}

async function installedLocales(): Promise<string[]> {
  return (await promisify(execFile)('locale', ['-a'], { timeout: 10_000 })).stdout.split('\n');
}

function checkedZone(id: string): string {
  const file = join(process.env.TZDIR ?? '/usr/share/zoneinfo', id);
  if (
    id === 'UTC' ||
    (/^\w[\w+/-]*$/.test(id) && isFile(file) && readFileSync(file).subarray(0, 4).toString() === 'TZif')
  )
    return id;
  throw new Refusal(
    'invalid_arguments',
    `Unknown timezoneId ${JSON.stringify(id)}. Use an IANA name, such as "Europe/Berlin"; the zones come with the package tzdata.`,
  );
}
