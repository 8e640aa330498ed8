// The X requests that we make. Parameters are as in libxcb's headers, after the connection.
import { bind, type Library, type Request } from './libraries';

const types: Record<string, string> = {
  u8: 'uint8_t',
  u16: 'uint16_t',
  u32: 'uint32_t',
  i16: 'int16_t',
  i32: 'int32_t',
  list: 'const void *',
};

function requestsOf(library: Library, prefix: string): (name: string, parameters?: string) => Request {
  return (name, parameters) => {
    const declared = parameters?.split(', ').map((parameter) => types[parameter.split(' ')[0]!]) ?? [];
    // A cookie is a struct of one unsigned int, which is returned as that int would be.
    return bind<number>(library, `uint32_t ${prefix}${name}(${['void *', ...declared].join(', ')})`);
  };
}

const core = requestsOf('libxcb.so.1', 'xcb_');
export const internAtom = core('intern_atom', 'u8 only_if_exists, u16 length, list name');
export const getProperty = core('get_property', 'u8 delete, u32 window, u32 name, u32 type, u32 offset, u32 words');
export const changeProperty = core(
  'change_property',
  'u8 mode, u32 window, u32 name, u32 type, u8 format, u32 length, list data',
);
export const queryTree = core('query_tree', 'u32 window');
export const getGeometry = core('get_geometry', 'u32 drawable');
export const getWindowAttributes = core('get_window_attributes', 'u32 window');
export const changeWindowAttributes = core('change_window_attributes', 'u32 window, u32 mask, list values');
export const translateCoordinates = core('translate_coordinates', 'u32 from, u32 to, i16 x, i16 y');
export const createWindow = core(
  'create_window',
  'u8 depth, u32 id, u32 parent, i16 x, i16 y, u16 width, u16 height, u16 border, u16 class, u32 visual, u32 mask, list values',
);
export const destroyWindow = core('destroy_window', 'u32 window');
export const sendEvent = core('send_event', 'u8 propagate, u32 destination, u32 mask, list event');
export const grabServer = core('grab_server');
export const ungrabServer = core('ungrab_server');
export const getInputFocus = core('get_input_focus');
export const queryPointer = core('query_pointer', 'u32 window');
export const queryKeymap = core('query_keymap');
export const getKeyboardMapping = core('get_keyboard_mapping', 'u8 first, u8 count');
export const getModifierMapping = core('get_modifier_mapping');
export const grabPointer = core(
  'grab_pointer',
  'u8 owner_events, u32 window, u16 mask, u8 pointer_mode, u8 keyboard_mode, u32 confine_to, u32 cursor, u32 time',
);
export const changeKeyboardMapping = core(
  'change_keyboard_mapping',
  'u8 count, u8 first, u8 per_keycode, list keysyms',
);
export const queryColors = core('query_colors', 'u32 colormap, u32 count, list pixels');
export const freePixmap = core('free_pixmap', 'u32 pixmap');
export const setSelectionOwner = core('set_selection_owner', 'u32 owner, u32 selection, u32 time');
export const getSelectionOwner = core('get_selection_owner', 'u32 selection');
export const convertSelection = core(
  'convert_selection',
  'u32 requestor, u32 selection, u32 target, u32 name, u32 time',
);

const composite = requestsOf('libxcb-composite.so.0', 'xcb_composite_');
export const redirectSubwindows = composite('redirect_subwindows', 'u32 window, u8 update');
export const redirectWindow = composite('redirect_window', 'u32 window, u8 update');
export const nameWindowPixmap = composite('name_window_pixmap', 'u32 window, u32 pixmap');

const damage = requestsOf('libxcb-damage.so.0', 'xcb_damage_');
export const damageVersion = damage('query_version', 'u32 major, u32 minor');
export const createDamage = damage('create', 'u32 id, u32 drawable, u8 level');
export const subtractDamage = damage('subtract', 'u32 id, u32 repair, u32 parts');
export const destroyDamage = damage('destroy', 'u32 id');

export const queryClientIds = requestsOf('libxcb-res.so.0', 'xcb_res_')('query_client_ids', 'u32 count, list specs');

const shape = requestsOf('libxcb-shape.so.0', 'xcb_shape_');
export const getShape = shape('get_rectangles', 'u32 window, u8 kind');
export const setShape = shape(
  'rectangles',
  'u8 operation, u8 kind, u8 ordering, u32 window, i16 x, i16 y, u32 count, list rectangles',
);
export const setShapeMask = shape('mask', 'u8 operation, u8 kind, u32 window, i16 x, i16 y, u32 bitmap');

const shm = requestsOf('libxcb-shm.so.0', 'xcb_shm_');
export const attachMemory = shm('attach_fd', 'u32 segment, i32 fd, u8 read_only');
export const detachMemory = shm('detach', 'u32 segment');
export const getImage = shm(
  'get_image',
  'u32 drawable, i16 x, i16 y, u16 width, u16 height, u32 planes, u8 format, u32 segment, u32 offset',
);

const xi = requestsOf('libxcb-xinput.so.0', 'xcb_input_xi_');
export const inputVersion = xi('query_version', 'u16 major, u16 minor');
export const queryDevicePointer = xi('query_pointer', 'u32 window, u16 device');
export const queryDevice = xi('query_device', 'u16 device');
export const changeHierarchy = xi('change_hierarchy', 'u8 count, list changes');
export const setClientPointer = xi('set_client_pointer', 'u32 window, u16 device');
export const setDeviceFocus = xi('set_focus', 'u32 window, u32 time, u16 device');
export const grabDevice = xi(
  'grab_device',
  'u32 window, u32 time, u32 cursor, u16 device, u8 mode, u8 paired_mode, u8 owner_events, u16 mask_length, list mask',
);
export const ungrabDevice = xi('ungrab_device', 'u32 time, u16 device');
export const selectInputEvents = xi('select_events', 'u32 window, u16 count, list masks');

const xkb = requestsOf('libxcb-xkb.so.1', 'xcb_xkb_');
export const useKeyboardExtension = xkb('use_extension', 'u16 major, u16 minor');
export const getKeyboardState = xkb('get_state', 'u16 device');
export const selectKeyboardEvents = xkb(
  'select_events',
  'u16 device, u16 affect, u16 clear, u16 select_all, u16 affect_map, u16 map, list details',
);
export const latchLockState = xkb(
  'latch_lock_state',
  'u16 device, u8 affect_locks, u8 locks, u8 lock_group, u8 group, u8 affect_latches, u8 latch_group, u16 group_latch',
);

export const fakeInput = requestsOf('libxcb-xtest.so.0', 'xcb_test_')(
  'fake_input',
  'u8 type, u8 detail, u32 delay, u32 root, i16 x, i16 y, u8 device',
);

/** Each extension in use, by the library and the symbol that identify it to libxcb. */
export const extensions = {
  Composite: ['libxcb-composite.so.0', 'xcb_composite_id'],
  DAMAGE: ['libxcb-damage.so.0', 'xcb_damage_id'],
  'X-Resource': ['libxcb-res.so.0', 'xcb_res_id'],
  SHAPE: ['libxcb-shape.so.0', 'xcb_shape_id'],
  'MIT-SHM': ['libxcb-shm.so.0', 'xcb_shm_id'],
  XInputExtension: ['libxcb-xinput.so.0', 'xcb_input_id'],
  XKEYBOARD: ['libxcb-xkb.so.1', 'xcb_xkb_id'],
  XTEST: ['libxcb-xtest.so.0', 'xcb_test_id'],
} as const;
