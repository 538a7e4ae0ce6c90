import { streamView } from '../../model/table-settings.ts';
import { type Setting, updateStep } from './setting.ts';

export const stream: Setting = {
  name: 'stream',
  steps(comparison) {
    const { options, live } = comparison;
    const wanted = streamView(options);
    const current = live.StreamSpecification?.StreamEnabled ? live.StreamSpecification.StreamViewType : undefined;
    if (wanted === current || (wanted === undefined && options.stream === undefined)) return [];
    const start = { StreamSpecification: { StreamEnabled: true, ...(wanted && { StreamViewType: wanted }) } };
    const stop = { StreamSpecification: { StreamEnabled: false } };
    // A stream's contents are fixed, so another kind is another stream.
    return [
      ...(current
        ? [
            updateStep(
              comparison,
              `end the stream of ${current}`,
              stop,
              'the stream, whose readers get no further changes',
            ),
          ]
        : []),
      ...(wanted ? [updateStep(comparison, `start a stream of ${wanted}`, start)] : []),
    ];
  },
};
