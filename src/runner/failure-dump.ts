import { messageOf } from '../contract/refusal';
import type { Session } from '../driver/session';

/** The screen, and a bounded tree of each app. What cannot be had is noted in its place: the dump itself never fails. */
export async function describeFailure(session: Session): Promise<{ png: Buffer | undefined; tree: string }> {
  try {
    const { png, windows } = await session.run('get_desktop_state', {});
    const pids = new Set(windows.map(({ pid }) => pid));
    const { apps } = await session.run('list_apps', {});
    const sections = apps.map(async ({ pid, name, running, exit }) => {
      const titles = windows.filter((window) => window.pid === pid).map(({ title }) => JSON.stringify(title));
      const head = `# ${name}, pid ${pid}: ${running ? `windows ${titles.join(', ') || 'none'}` : `exited ${JSON.stringify(exit)}`}`;
      return running || pids.has(pid) ? `${head}\n${await treeOf(session, pid)}` : head;
    });
    return { png, tree: `${(await Promise.all(sections)).join('\n\n')}\n` };
  } catch (error) {
    return { png: undefined, tree: `# The desktop could not be read: ${messageOf(error)}\n` };
  }
}

async function treeOf(session: Session, pid: number): Promise<string> {
  try {
    const { elements, incomplete } = await session.run('find_elements', {
      pid,
      read: ['outline'],
      diagnose: true,
      timeout_ms: 3000,
    });
    return [...elements.map(({ outline }) => outline), ...(incomplete ? [`# Incomplete: ${incomplete}`] : [])].join(
      '\n',
    );
  } catch (error) {
    return `# The tree could not be read: ${messageOf(error)}`;
  }
}
