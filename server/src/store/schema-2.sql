-- Version 2. A win is an event of its own. In version 1 it was known only from a game's end.

INSERT INTO events
SELECT
    day,
    json_object(
        'event', 'win',
        'device', event ->> 'device',
        'browser', event ->> 'browser',
        'size', event ->> 'size',
        'mode', event ->> 'mode',
        'hints', event ->> 'hints'
    ),
    sum(count)
FROM events
WHERE event ->> 'result' = 'won'
GROUP BY 1, 2;
