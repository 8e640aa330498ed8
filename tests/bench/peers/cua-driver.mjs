import { CuaDriver } from '@trycua/cua-driver';
import { serve, target } from './serve.js';

const driver = CuaDriver.create(undefined);
const window = { pid: target.pid, window_id: target.window_id };
const wholeTree = { ...window, include_screenshot: false, max_elements: 100_000, timeout_ms: 120_000 };

async function call(tool, args) {
  const result = await driver.callTool(tool, JSON.stringify(args));
  if (result.isError) throw new Error(result.text);
  return result;
}

// Its drawn cursor glides to each target, which takes time and shows in pictures.
await call('set_agent_cursor_enabled', { enabled: false });

await serve({
  async tree() {
    // Only its Markdown holds the nodes that have no action.
    const { structuredJson } = await call('get_window_state', wholeTree);
    return () => {
      const { tree_markdown, truncated } = JSON.parse(structuredJson);
      return { truncated, names: tree_markdown.split('\n').map((line) => /"(.*?)"/.exec(line)?.[1] ?? '') };
    };
  },
  async click(name) {
    const { structuredJson } = await call('get_window_state', { ...wholeTree, tree_format: 'elements', query: name });
    const { element_token } = JSON.parse(structuredJson).elements.find(({ label }) => label === name);
    await call('click', { pid: target.pid, element_token });
  },
  async record(output_dir) {
    await (output_dir ? call('start_recording', { output_dir, record_video: true }) : call('stop_recording', {}));
  },
  async type(text) {
    await call('type_text', { ...window, text, delivery_mode: 'foreground' });
  },
  async picture() {
    const only = { include_accessibility_tree: false, display_only: true, max_image_dimension: 0 };
    const { images } = await call('get_window_state', { ...window, ...only });
    return () => ({ png: images[0].dataBase64 });
  },
});
