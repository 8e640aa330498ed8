// Swing's bridge to the accessibility bus. Java dies of a bridge that it cannot load, so it is named only where it can.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const jar = '/usr/share/java/java-atk-wrapper.jar';

/** Where an app that brings its own Java has that runtime's `release` file, from the folder of its program. */
const runtimes = ['..', '../lib/runtime', ...['jre', 'runtime', 'jbr'].flatMap((name) => [name, `../${name}`])];

/** The variable that turns the bridge on for any Java that `program` starts. The caller's own options come last, and win. */
export function javaEnvironment(
  program: string,
  { JAVA_TOOL_OPTIONS: own }: Record<string, string>,
): Record<string, string> {
  const library =
    existsSync(jar) &&
    readdirSync('/usr/lib')
      .map((folder) => join('/usr/lib', folder, 'jni/libatk-wrapper.so'))
      .find((file) => existsSync(file));
  if (!library || bringsTrimmedRuntime(program)) return {};
  const options = [
    `-Xbootclasspath/a:${jar}`,
    // Java adds this to its own folder, which holds the library only in the distribution's build.
    `-Dsun.boot.library.path=${dirname(library)}`,
    '-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper',
  ];
  return { JAVA_TOOL_OPTIONS: [...options, ...(own ? [own] : [])].join(' ') };
}

/** A runtime made with jlink may lack a module that the bridge uses. */
function bringsTrimmedRuntime(program: string): boolean {
  const folder = dirname(realpathSync(program));
  return runtimes
    .map((runtime) => join(folder, runtime, 'release'))
    .filter((file) => existsSync(file) && statSync(file).isFile())
    .some((file) => /^MODULES="(?!.*\bjava\.management[ "])/m.test(readFileSync(file, 'utf8')));
}
