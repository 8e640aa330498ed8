import { type AxNode, flatten } from '../contract/accessibility';
import { fieldRoles } from '../contract/roles';
import { allSteps, type Step } from '../contract/selector';
import { flagsOf, nameOf } from './elements';

const most = 8;

/** The elements that come nearest to what a selector asks for, best first, to show when it finds nothing. */
export function nearestTo(steps: Step[], roots: AxNode[]): string[] {
  const finders = allSteps(steps).filter((step) => step.by === 'role' || 'match' in step);
  const wantedRoles = finders.flatMap((step) =>
    step.by === 'role' ? [step.role] : /label|placeholder/.test(step.by) ? [...fieldRoles] : [],
  );
  const wantedTexts = finders.flatMap((step) => {
    const match = step.by === 'role' ? step.name : 'match' in step ? step.match : undefined;
    return match ? pairsOf('text' in match ? match.text : match.pattern) : [];
  });
  const scored = flatten(roots)
    .filter(
      ({ role, name, parent }) => wantedRoles.includes(role) || (name && role !== 'generic' && name !== parent?.name),
    )
    .map((node) => {
      const likeness = Math.max(0, ...wantedTexts.map((pairs) => similarity(pairs, pairsOf(node.name))));
      const roleScore = wantedRoles.includes(node.role) ? 0.4 : 0;
      // What is hidden is worth showing only if it is very like what was asked for.
      return {
        node,
        score: node.visible ? likeness + roleScore + (node.name ? 0.01 : 0) : likeness > 0.7 ? likeness : 0,
      };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const lines = scored
    .slice(0, most * 8)
    .map(({ node }) => `${nameOf(node)}${flagsOf(node.states)}${node.visible ? '' : ' (hidden)'}`);
  return [...new Set(lines)].slice(0, most);
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.slice(0, 200).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, index) => padded.slice(index, index + 2)));
}

/** Dice's coefficient. */
function similarity(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}
