-- timeline-instants: every instant, by track and time.
-- @column track integer  Its track's id.
-- @column ts_ns integer timestamp  When it happened.
-- @column dur_ns integer ns  Always 0.
-- @column frame integer  Its frame's id.
SELECT track, ts_ns, 0 AS dur_ns, frame FROM scope_instant;
