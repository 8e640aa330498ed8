import type { AxNode } from '../contract/accessibility';
import { Progress } from '../contract/progress';
import { shorten } from '../contract/text';
import { isField } from '../driver/content';
import { flagsOf, titleOf } from '../driver/elements';
import { Inspection } from '../driver/inspection';
import { describeSelector } from '../locators/describe';
import type { DesktopFlags } from './flags';
import { withLaunched } from './launched';

/** An app goes on filling its window for a while. It counts as ready once it has been quiet for this long. */
const [quietMs, settleMs] = [300, 5000];
const widestColumn = 56;
/** Each needs a search of its own, so in a large tree only the first get a locator. */
const mostLabelled = 300;

/** Prints the app's visible tree, with a locator beside each element that has a role. */
export function tree(command: string[], flags: DesktopFlags): Promise<void> {
  return withLaunched(command, flags, async ({ driver, app }) => {
    const read = Inspection.of(driver, app);
    const shapeOf = ({ nodes }: Inspection): string => nodes.map(({ ref, name }) => ref + name).join();
    let inspection = await read();
    for (
      let before = '', progress = new Progress(settleMs);
      before !== shapeOf(inspection) && !progress.expired;
      inspection = await read()
    ) {
      before = shapeOf(inspection);
      await progress.pause(quietMs);
    }
    if (inspection.gap && inspection.nodes.length === 0)
      throw new Error(`There is nothing to show: ${inspection.gap}.`);

    const rows: [string, string][] = [];
    let labels = 0;
    const visit = async (node: AxNode, indent: string): Promise<void> => {
      const repeatsParent = node.role === 'text' && node.parent?.name.includes(node.name);
      const shown = !(node.role === 'generic' && !node.name) && !repeatsParent && node.role !== 'scrollbar';
      if (shown) {
        const content = isField(node) ? inspection.query.content.of(node) : '';
        const value = node.value ? ` = ${node.value.now}` : content && ` = ${JSON.stringify(shorten(content, 40))}`;
        const skipped = /^(text|generic)$/.test(node.role) && ++labels > mostLabelled;
        const locator = skipped ? '' : `app.${describeSelector(await inspection.selectorOf(node))}`;
        rows.push([`${indent}${titleOf(node.role, node.name)}${flagsOf(node.states)}${value}`, locator]);
      }
      for (const child of node.children) if (child.visible) await visit(child, shown ? `${indent}  ` : indent);
    };
    for (const root of inspection.nodes.filter(({ parent }) => !parent)) await visit(root, '');
    const width = rows.reduce((widest, [left]) => Math.min(widestColumn, Math.max(widest, left.length)), 0);
    console.log(rows.map(([left, locator]) => `${left.padEnd(width)}  ${locator}`.trimEnd()).join('\n'));
    if (inspection.gap) console.error(`This is not all of it: ${inspection.gap}.`);
  });
}
