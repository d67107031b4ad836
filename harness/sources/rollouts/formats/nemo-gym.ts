// NeMo Gym: each line is the task's row, with the model's `response` in the form of OpenAI's Responses API.
import { columnsNamed, fieldsOf, has, type LogFormat, textOf } from './format.js';

export const nemoGym: LogFormat = {
  name: 'NeMo Gym',
  claims: (cells) => has(cells, 'responses_create_params', 'response'),
  read: ({ responses_create_params: _params, response, reward, ...rest }) => [
    {
      completion: textOf(fieldsOf(response).output),
      columns: [
        ['prompt', ['responses_create_params', 'input']],
        ...columnsNamed(Object.keys(rest).filter((name) => !/^(_|extracted_|score$)|reward/.test(name))),
      ],
      scores: [['reward', reward]],
    },
  ],
};
