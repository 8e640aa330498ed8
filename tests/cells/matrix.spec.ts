import { cell } from 'deskwright';
import { matrix, shortSet } from '#src/runner/cells/matrix';

for (const { facts, declaration, body } of matrix)
  cell({ ...declaration, tag: shortSet.has(facts.cell_id) ? [] : '@full' }, body);
