import { InvalidArgumentError } from 'commander';
import { messageOf } from '../errors.ts';

/** An option's parser, made to name the option when it refuses a value. */
export function optionValue<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}
