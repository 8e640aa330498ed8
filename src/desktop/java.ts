import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

const jar = '/usr/share/java/java-atk-wrapper.jar';

/** Turns on Swing's bridge to the accessibility bus, only if both its halves are there: Java dies of one that it cannot load. */
export function javaEnvironment(): Record<string, string> {
  const library =
    existsSync(jar) &&
    readdirSync('/usr/lib')
      .map((folder) => join('/usr/lib', folder, 'jni/libatk-wrapper.so'))
      .find((file) => existsSync(file));
  if (!library) return {};
  const options = [
    `-Xbootclasspath/a:${jar}`,
    // Java adds this to its own folder, which holds the library only in the distribution's build.
    `-Dsun.boot.library.path=${dirname(library)}`,
    '-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper',
  ];
  return { JAVA_TOOL_OPTIONS: [...options, process.env.JAVA_TOOL_OPTIONS ?? ''].join(' ').trim() };
}
