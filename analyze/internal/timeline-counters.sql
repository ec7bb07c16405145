-- timeline-counters: every reading of a counter, by track and time.
-- @column track integer  The counter's id.
-- @column ts_ns integer timestamp  When it was read.
-- @column value real  What was read.
SELECT track, ts_ns, value FROM scope_counter;
