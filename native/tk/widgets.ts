// What each class of widget is to a person: its role, its states, and how it is worked.
import type { Handling, NumericValue } from '../../src/contract/accessibility';
import type { Role } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import type { TkNode, Widget } from './node';
import { listOf, numbersOf } from './tcl';

const classesOf: Partial<Record<Role, string>> = {
  button: 'Button TButton Menubutton TMenubutton',
  canvas: 'Canvas',
  checkbox: 'Checkbutton TCheckbutton',
  combobox: 'TCombobox',
  group: 'Labelframe TLabelframe',
  listbox: 'Listbox',
  progressbar: 'TProgressbar',
  radio: 'Radiobutton TRadiobutton',
  scrollbar: 'Scrollbar TScrollbar',
  separator: 'TSeparator',
  slider: 'Scale TScale',
  spinbutton: 'Spinbox TSpinbox',
  text: 'Label TLabel Message',
  textbox: 'Entry TEntry Text',
};

const roleByClass = new Map(
  Object.entries(classesOf).flatMap(([role, classes]) => classes.split(' ').map((name) => [name, role as Role])),
);

export function roleOf(widget: Widget): Role {
  if (widget.class === 'Menu') return widget.type === 'menubar' ? 'menubar' : 'menu';
  if (widget.class !== 'Treeview') return roleByClass.get(widget.class) ?? 'generic';
  if (!listOf(widget.show).includes('tree')) return 'table';
  // Headings come as pairs of text and width.
  return listOf(widget.headings).length > 2 ? 'treegrid' : 'tree';
}

/** Fills in a widget's own node, whose box is known. */
export function describe(node: TkNode): void {
  const { widget, role, states } = node;
  const { path, text } = widget;
  const state = listOf(widget.state);
  const typed = /^(textbox|spinbutton|combobox)$/.test(role);
  states.multiline = widget.class === 'Text';
  // Disabling a text widget is how Tk makes it read-only: it still scrolls, and its text can be selected.
  states.enabled = states.multiline || !state.includes('disabled');
  states.editable = typed && !state.includes('disabled') && !state.includes('readonly');
  states.focused = node.survey.focus === path;
  if (role === 'button') states.pressed = false;
  if (widget.checked !== undefined)
    states.checked = widget.checked === '1' || (role === 'checkbox' && widget.mixed === '1' && 'mixed');
  if (role === 'combobox' || widget.menu) states.expanded = false;

  node.password = widget.password === '1';
  node.unlisted = widget.unlisted === '1';
  if (!typed) node.name ||= normalize(text ?? '');
  if (text !== undefined && role !== 'slider') node.text = text;
  node.value = valueOf(widget);
  node.handling = handlingOf(node);
  Object.assign(node.attributes, { id: path.slice(path.lastIndexOf('.') + 1), path, class: widget.class });
  if (widget.orient) node.attributes.orientation = widget.orient;
}

/** The range of a view or scroll bar that shows the share from `first` to `last` of its content. */
export function rangeOf(span: string | undefined): NumericValue | undefined {
  const [first, last, more] = numbersOf(span);
  return last === undefined || more !== undefined ? undefined : { now: first!, min: 0, max: first! + (1 - last) };
}

function valueOf({ span, now, text, from, to }: Widget): NumericValue | undefined {
  if (from === undefined) return rangeOf(span);
  const ends = [Number(from), Number(to)];
  const value = Number.parseFloat(now ?? text ?? '');
  return Number.isFinite(value) ? { now: value, min: Math.min(...ends), max: Math.max(...ends) } : undefined;
}

/** Tk's standard bindings on X11, where Control+a goes to the start of the line. */
function handlingOf({ widget, states }: TkNode): Handling {
  const handling: Handling = {
    caretKeys: true,
    // Control+Tab turns a notebook's pages, and Tab is text to an editor.
    leave: states.multiline ? ['Control', 'Tab'] : ['Tab'],
    firstOption: ['Control', 'Home'],
    togglesOptions: widget.mode === 'multiple',
    ...(widget.class === 'Listbox' && { panGain: 10 }),
  };
  if (widget.from === widget.to) return handling;
  const [from, to, step] = [Number(widget.from), Number(widget.to), Number(widget.step)];
  if (widget.class.endsWith('Spinbox')) {
    const keys = [{ by: step, up: ['ArrowUp'], down: ['ArrowDown'] }];
    return { ...handling, stepping: { keys, ends: [], deafToTyping: widget.command === '1' } };
  }
  if (widget.class === 'TScale') {
    const [up, down] = from <= to ? ['ArrowRight', 'ArrowLeft'] : ['ArrowLeft', 'ArrowRight'];
    const keys = [
      { by: 10, up: ['Control', up], down: ['Control', down] },
      { by: 1, up: [up], down: [down] },
    ];
    const ends = [
      { value: from, chord: ['Home'] },
      { value: to, chord: ['End'] },
    ];
    return { ...handling, stepping: { keys, ends } };
  }
  if (widget.class !== 'Scale') return handling;
  // A classic scale is no tab stop unless its app makes it one.
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = numbersOf(widget.track);
  const [start, end] = [
    { x: x1, y: y1 },
    { x: x2, y: y2 },
  ];
  return { ...handling, track: from <= to ? { min: start, max: end, step } : { min: end, max: start, step } };
}
