import type { AccessibilityBackend, AxNode } from '../../src/contract/accessibility';
import type { TkBackend } from './index';

/** Gives Tk's windows and elements to its back end, where there is one, and all others to `rest`. */
export function withTk(rest: AccessibilityBackend, tkNow: () => TkBackend | undefined): AccessibilityBackend {
  const of = (node: AxNode): AccessibilityBackend => (tkNow()?.made(node) ? tkNow()! : rest);
  return {
    probe: (progress) => rest.probe(progress),
    followInput: rest.followInput?.bind(rest),
    focusInView: rest.focusInView?.bind(rest),

    async tree(windows, all, options, progress) {
      const tk = tkNow();
      if (!tk) return rest.tree(windows, all, options, progress);
      const own = await tk.claim(windows.filter(({ placeless }) => !placeless));
      const others = windows.filter((window) => !own.includes(window));
      if (own.length === 0 || others.length === 0)
        return (own.length > 0 ? tk : rest).tree(windows, all, options, progress);
      const [a, b] = await Promise.all([
        rest.tree(others, all, options, progress),
        tk.tree(own, all, options, progress),
      ]);
      return {
        roots: [...a.roots, ...b.roots],
        truncated: a.truncated ?? b.truncated,
        narrowed: a.narrowed,
        failed: a.failed ?? b.failed,
        missing: [...a.missing, ...b.missing],
        rest: a.rest,
      };
    },

    async load(nodes, ...args) {
      await Promise.all(
        [...new Set(nodes.map(of))].map((backend: AccessibilityBackend) =>
          backend.load(
            nodes.filter((node) => of(node) === backend),
            ...args,
          ),
        ),
      );
    },

    refresh: (node, ...args) => of(node).refresh(node, ...args),
    subtree: (node, ...args) => of(node).subtree(node, ...args),
    obstacle: (node, ...args) => of(node).obstacle(node, ...args),
    scrollRange: (node, ...args) => of(node).scrollRange(node, ...args),
    takesText: (node, ...args) => of(node).takesText(node, ...args),
    choose: (node, ...args) => of(node).choose(node, ...args),
    scrollIntoView: (node, ...args) => of(node).scrollIntoView(node, ...args),
    focus: (node, ...args) => of(node).focus(node, ...args),
    setText: (node, ...args) => of(node).setText(node, ...args),
    setValue: (node, ...args) => of(node).setValue(node, ...args),
    selectText: (node, ...args) => of(node).selectText(node, ...args),
    selection: (node, ...args) => of(node).selection(node, ...args),
    invoke: (node, ...args) => of(node).invoke(node, ...args),
  };
}
