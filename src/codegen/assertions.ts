import type { AxNode } from '../contract/accessibility';
import { normalize } from '../contract/text';
import { isField } from '../driver/content';
import type { Inspection } from '../driver/inspection';
import { describeSelector } from '../locators/describe';
import type { Script } from './script';

export const checks = ['visible', 'text', 'value'] as const;
export type Check = (typeof checks)[number];

/** Code that asserts what the element shows now. Without `check`, the most that can be said of it. */
export async function assertionOn(
  node: AxNode,
  check: Check | undefined,
  inspection: Inspection,
  script: Script,
): Promise<string> {
  const { query } = inspection;
  await Promise.all([query.loadText([node]), query.load([node], ['value'])]);
  const steps = await inspection.selectorOf(node);
  const text = query.content.of(node);
  const namesIt = steps.some(
    (step) => step.by === 'text' || (step.by === 'role' && step.name && node.name === normalize(text)),
  );
  const matcher = (): string => {
    if (check === 'visible' || node.password) return 'toBeVisible()';
    if (check !== 'text' && /^(checkbox|radio|switch|menuitem(checkbox|radio))$/.test(node.role))
      return `${node.states.checked === true ? '' : 'not.'}toBeChecked()`;
    if (isField(node) && check !== 'text') return `toHaveValue(${script.text(text)})`;
    if (node.value && check !== 'text') return `toHaveValue(${script.text(String(node.value.now))})`;
    return (namesIt && check === undefined) || normalize(text) === ''
      ? 'toBeVisible()'
      : `toHaveText(${script.text(normalize(text))})`;
  };
  return `expect(app.${describeSelector(steps)}).${matcher()}`;
}
