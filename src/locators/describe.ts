import type { Step, TextMatch } from '../contract/selector';

export function quote(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function describeMatch(match: TextMatch): string {
  return 'pattern' in match ? `/${match.pattern}/${match.flags ?? ''}` : quote(match.text);
}

const getters = { text: 'getByText', label: 'getByLabel', placeholder: 'getByPlaceholder', test_id: 'getByTestId' };
const filters = { has_text: 'hasText', has_not_text: 'hasNotText', has: 'has', has_not: 'hasNot' };

/** A selector as the code that makes it. */
export function describeSelector(steps: Step[]): string {
  return steps.map(describeStep).join('.');
}

function describeStep(step: Step): string {
  const isExact = (match: TextMatch | undefined): true | undefined =>
    (match && 'text' in match && match.exact) || undefined;
  switch (step.by) {
    case 'role': {
      const { by: _, role, name, include_hidden, ...states } = step;
      return `getByRole(${quote(role)}${optionsOf({ name: name && describeMatch(name), exact: isExact(name), ...states, includeHidden: include_hidden })})`;
    }
    case 'text':
    case 'label':
    case 'placeholder':
    case 'test_id':
      return `${getters[step.by]}(${describeMatch(step.match)}${optionsOf({ exact: step.by === 'test_id' ? undefined : isExact(step.match) })})`;
    case 'image':
      return `getByImage(${step.path === undefined ? '<Buffer>' : quote(step.path)}${optionsOf({ threshold: step.threshold })})`;
    case 'screen_text':
      return `getByScreenText(${describeMatch(step.match)}${optionsOf({ exact: isExact(step.match), language: step.language && quote(step.language) })})`;
    case 'has_text':
    case 'has_not_text':
      return `filter({ ${filters[step.by]}: ${describeMatch(step.match)} })`;
    case 'has':
    case 'has_not':
      return `filter({ ${filters[step.by]}: ${describeSelector(step.selector)} })`;
    case 'visible':
      return `filter({ visible: ${step.visible} })`;
    case 'nth':
      return step.index === 0 ? 'first()' : step.index === -1 ? 'last()' : `nth(${step.index})`;
    default:
      return `${step.by}(${describeSelector(step.selector)})`;
  }
}

function optionsOf(options: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return given.length === 0 ? '' : `, { ${given.map(([name, value]) => `${name}: ${value}`).join(', ')} }`;
}
