-- The iterations of the main loop.

-- A collector may repeat the steps on other tracks; each rank's best one is taken.
CREATE TEMP TABLE rank_step AS
WITH candidate AS (
    SELECT track, row_number() OVER (PARTITION BY rank ORDER BY track_kind = 'queue', count(*) DESC, track) AS place
    FROM notable_slice WHERE role = 'step' GROUP BY track
)
SELECT rank, ts_ns, dur_ns, frame_label(frame) AS label,
       row_number() OVER (PARTITION BY rank ORDER BY ts_ns) AS ordinal
FROM notable_slice WHERE role = 'step' AND track IN (SELECT track FROM candidate WHERE place = 1);
