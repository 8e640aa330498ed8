import { cell } from 'deskwright';
import { matrix } from '#src/runner/cells/matrix';

for (const { declaration, body, short } of matrix) cell({ ...declaration, tag: short ? [] : '@full' }, body);
