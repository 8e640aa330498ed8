// Holds the source to its layers.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** A folder imports only from itself and from those before it. */
const LAYERS = [
  'src/contract/',
  'native/',
  'src/process/',
  'src/desktop/',
  'src/driver/',
  'src/evidence/',
  'src/oracles/',
  'src/locators/',
  'src/server/',
  'src/watch/',
  'src/codegen/',
  'src/runner/',
  'src/index',
  'reporters/',
  'src/cli/',
];

const layerOf = (file) => LAYERS.findIndex((layer) => `${file}/`.startsWith(layer));

function targetOf(file, specifier) {
  if (specifier.startsWith('.')) return path.join(path.dirname(file), specifier);
  if (/^deskwright(\/|$)/.test(specifier)) return 'src/index';
  return specifier.startsWith('#') ? specifier.slice(1) : undefined;
}

function violationsIn(file, text) {
  const own = layerOf(file);
  if (own < 0) return [`${file} is in no layer. Add its folder to scripts/layers.js.`];
  const imports = text.matchAll(/(?:^(?:import|export|\})[^'`]*?\bfrom |^import |\b(?:import|require)\()'([^']+)'/gm);
  return [...imports].flatMap(([, specifier]) => {
    if (/^koffi(\/|$)/.test(specifier) && LAYERS[own] !== 'native/') return `${file} imports koffi outside native/.`;
    const target = targetOf(file, specifier);
    if (target === undefined || target === 'package.json' || (layerOf(target) >= 0 && layerOf(target) <= own))
      return [];
    return `${file} imports ${specifier}, which is not in ${LAYERS[own]} or a layer before it.`;
  });
}

/** Takes the root of a checkout. */
function layerViolations(root) {
  return ['src', 'native', 'reporters']
    .filter((folder) => fs.existsSync(path.join(root, folder)))
    .flatMap((folder) =>
      fs.readdirSync(path.join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((file) => /\.[cm]?[jt]s$/.test(file))
    .flatMap((file) => violationsIn(file, fs.readFileSync(path.join(root, file), 'utf8')));
}

module.exports = { layerViolations };
