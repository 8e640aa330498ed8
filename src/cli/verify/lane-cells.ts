import { cell } from '../../runner/cells/cell';
import { matrix } from '../../runner/cells/matrix';
import { currentLane } from './lane';

const { cells } = currentLane();
for (const { facts, declaration, body } of matrix) if (cells.includes(facts.cell_id)) cell(declaration, body);
