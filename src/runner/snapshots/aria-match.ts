import type { AriaElement, AriaNode } from '../../contract/aria';
import type { Template, TextTest } from './aria-template';

/** Whether the template's entries are, in order, among the children of some one element, or of `nodes` themselves. */
export function matchesTree(nodes: AriaNode[], template: Template): boolean {
  const holds = (node: AriaNode): boolean =>
    typeof node !== 'string' && (matches(node, template, false) || node.children.some(holds));
  return holds({ role: '', name: '', children: nodes });
}

/** Whether a template says that something is absent, which only a whole tree can show. */
export function forbidsAny({ mode = 'contain', children }: Template): boolean {
  return mode !== 'contain' || children.some((child) => typeof child !== 'function' && forbidsAny(child));
}

function matches(node: AriaNode, template: Template | TextTest, deep: boolean): boolean {
  if (typeof template === 'function') return typeof node === 'string' && template(node);
  if (typeof node === 'string' || !hasTraits(node, template)) return false;
  const { children: wanted, mode = deep ? 'deep-equal' : 'contain' } = template;
  if (mode === 'contain') {
    let found = 0;
    for (const child of node.children) if (found < wanted.length && matches(child, wanted[found]!, false)) found++;
    return found === wanted.length;
  }
  return (
    node.children.length === wanted.length &&
    node.children.every((child, index) => matches(child, wanted[index]!, mode === 'deep-equal'))
  );
}

function hasTraits(element: AriaElement, { role, name, states, properties }: Template): boolean {
  return (
    (role ?? element.role) === element.role &&
    (name?.(element.name) ?? true) &&
    Object.entries(states).every(([state, value]) => element[state as keyof typeof states] === value) &&
    Object.entries(properties).every(([property, test]) => test(element[property as keyof typeof properties]))
  );
}
