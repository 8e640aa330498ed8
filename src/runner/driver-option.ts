// `driver` names both an option and a fixture. To Playwright they are one, so `test.use` would replace the fixture.
import type { DriverChoice } from '../contract/driver-choice';
import { atCallerOf } from './at-caller';

interface Test {
  use(options: object): void;
  extend(fixtures: object): Test;
}

/** The type of a `test` whose `use` takes the option. */
export type WithDriverOption<T extends { use(options: never): void }> = T & {
  use(options: Omit<Parameters<T['use']>[0], 'driver'> & { driver?: DriverChoice }): void;
};

/** Makes `use`, here and on each test that extends this one, set the option under its inner name. */
export function withDriverOption<T extends object>(given: T): T {
  const test = given as Test;
  const [use, extend] = [test.use.bind(test), test.extend.bind(test)];
  const useOption = (options: object): void => {
    const { driver, ...rest } = options as { driver?: unknown };
    const isOption = 'driver' in options && typeof driver !== 'function';
    atCallerOf(useOption)(use, isOption ? { ...rest, _deskwrightDriver: driver } : options);
  };
  const extendWithOption = (fixtures: object): Test => withDriverOption(atCallerOf(extendWithOption)(extend, fixtures));
  return Object.assign(given, { use: useOption, extend: extendWithOption });
}
