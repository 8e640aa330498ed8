// `npm run docs`: writes docs/tools.md from the registry.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { referencePage } = require('#src/server/reference');

fs.writeFileSync(path.join(__dirname, '../docs/tools.md'), referencePage());
