-- timeline-slices: every slice, by track and time.
-- @column track integer  Its track's id.
-- @column ts_ns integer timestamp  Its start.
-- @column dur_ns integer ns  Its length.
-- @column frame integer  Its frame's id.
-- @column depth integer  The slices open around it.
SELECT track, ts_ns, dur_ns, frame, depth FROM scope_slice;
