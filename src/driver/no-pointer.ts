// Where the desktop has no second seat, only accessibility works in the background.
import type { AxNode } from '../contract/accessibility';
import type { Call, DeliveryMode } from './call';

/** What toolkits call the action that a click performs. Its position says nothing: the first may delete a line. */
const defaultActions = [
  'click',
  'press',
  'activate',
  'toggle',
  'check',
  'uncheck',
  'jump',
  'open',
  'select',
  'showmenu',
  'dodefault',
];

/** Whether this call is to stay in the background if it can, on a desktop whose real input cannot. */
export function prefersAccessibility({ driver, client, backend }: Call, mode: DeliveryMode | undefined): boolean {
  const asked = mode ?? client.delivery;
  return (
    !backend.input.deliveries.includes('background') &&
    (asked === 'background' || (asked === 'auto' && driver.mayDisturb))
  );
}

/** The action with this name; without one, the action that a click would perform. */
export async function actionOf(call: Call, node: AxNode, name?: string): Promise<string | undefined> {
  await call.accessibility.load([node], ['actions'], call.progress);
  const wanted = name === undefined ? (node.parent ? defaultActions : []) : [name.toLowerCase()];
  return wanted.flatMap((each) => node.actions?.filter((own) => own.toLowerCase() === each) ?? [])[0];
}

/** Does by accessibility what a click would. Gives whether the app accepted it. */
export async function clickByAction(call: Call, node: AxNode): Promise<boolean> {
  // A field's or a row's action is that of Enter, or of a double click.
  if (!/^(button|link|checkbox|radio|switch|tab|menuitem\w*)$/.test(node.role)) return false;
  const action = await actionOf(call, node);
  return (
    action !== undefined &&
    call.send('accessibility', 'background', () => call.accessibility.invoke(node, action, call.progress))
  );
}
