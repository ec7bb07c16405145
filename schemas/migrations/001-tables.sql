-- Format 1. Comments stand inside the statements, so that `.schema` in sqlite3 shows them.
--
-- Every table but `run` has the primary key `key` = run.base + id, where the id counts from 1
-- within the run. A run is thus one range of each table, in the order in which queries read it,
-- and needs no index. References hold the id alone: JOIN string s ON s.key = run.base + x.name.
-- NULL always means "not recorded".

CREATE TABLE run (
    id          INTEGER PRIMARY KEY, -- grows with each import
    base        INTEGER NOT NULL,    -- id << 32: the run's keys lie between base and base + 0xffffffff
    name        TEXT NOT NULL,       -- need not be unique
    imported_at INTEGER NOT NULL,    -- seconds since 1970
    fingerprint TEXT NOT NULL,       -- a hash of the sources' hashes
    start_ns    INTEGER,             -- the first event
    end_ns      INTEGER,             -- the end of the last event
    duration_ns INTEGER,             -- wall time; of the longest source, if they share no clock
    thinned     INTEGER NOT NULL     -- 1 if the events were removed and only the roll-ups remain
);

CREATE TABLE label (
    key   INTEGER PRIMARY KEY,
    name  TEXT NOT NULL, -- such as commit
    value TEXT NOT NULL  -- as the user gave it
);

CREATE TABLE source (
    key             INTEGER PRIMARY KEY,
    path            TEXT NOT NULL, -- as it was given
    format          TEXT NOT NULL, -- the importer's name
    size_bytes      INTEGER,       -- decompressed
    hash            TEXT,          -- XXH3-128 of the decompressed bytes
    capture         INTEGER NOT NULL, -- equal for the files of one recording
    rank            INTEGER,       -- as the collector recorded it
    clock           TEXT,          -- 'epoch' or 'boot'; NULL if it has an origin of its own
    clock_offset_ns INTEGER NOT NULL, -- has been added to the source's times
    start_ns        INTEGER,       -- its capture's first event
    end_ns          INTEGER        -- the end of its capture's last event
);

CREATE TABLE note (
    key      INTEGER PRIMARY KEY,
    source   INTEGER,          -- -> source
    kind     TEXT NOT NULL,    -- truncated, malformed, skipped, repaired, lost, doubted, unresolved, empty
    count    INTEGER NOT NULL, -- records affected
    detail   TEXT NOT NULL,    -- what happened to them
    line     INTEGER,          -- of the first one
    position INTEGER           -- byte offset of the first one
);

CREATE TABLE fact (
    key    INTEGER PRIMARY KEY,
    source INTEGER,       -- -> source
    name   TEXT NOT NULL, -- from the allow-list in store/model.h
    value  TEXT NOT NULL  -- as recorded
);

CREATE TABLE device (
    key                   INTEGER PRIMARY KEY,
    rank                  INTEGER NOT NULL, -- see track.rank
    number                INTEGER NOT NULL, -- the collector's number for it
    name                  TEXT,    -- the product
    architecture          TEXT,    -- sm_80, gfx942
    compute_units         INTEGER, -- multiprocessors
    memory_bytes          INTEGER, -- global memory
    warp_size             INTEGER, -- threads in a warp or wavefront
    threads_per_unit      INTEGER, -- most resident threads
    blocks_per_unit       INTEGER, -- most resident blocks
    registers_per_unit    INTEGER, -- 32-bit registers
    shared_bytes_per_unit INTEGER, -- shared memory, or LDS
    clock_hz              INTEGER, -- of the cores
    peak_flops            INTEGER, -- a second, in single precision
    peak_bytes_per_second INTEGER  -- of global memory
);

CREATE TABLE track (
    key           INTEGER PRIMARY KEY,
    kind          TEXT NOT NULL,    -- thread, async, marker, queue or counter
    source        INTEGER,          -- -> source: the first that used it
    rank          INTEGER NOT NULL, -- as recorded; else captures are numbered from 0
    pid           INTEGER,          -- process id
    tid           INTEGER,          -- thread id; for a queue, the stream's or queue's id
    process       TEXT,             -- the process's last name
    name          TEXT,             -- of the thread, queue or counter
    device        INTEGER,          -- -> device
    unit          TEXT,             -- of a counter
    first_slice   INTEGER NOT NULL, -- its slices are the ids first_slice to last_slice, by time
    last_slice    INTEGER NOT NULL, -- first_slice - 1 if it has none
    first_gpu_op  INTEGER NOT NULL, -- likewise
    last_gpu_op   INTEGER NOT NULL  -- likewise
);

CREATE TABLE metric (
    key        INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,    -- unique in the run
    unit       TEXT NOT NULL,    -- ns, bytes, samples or count
    scale      INTEGER NOT NULL, -- stored values are this many times the real ones
    kind       TEXT NOT NULL,    -- additive, inclusive (callees are counted in already) or gauge
    side       TEXT NOT NULL,    -- host or device
    period     INTEGER,          -- what one sample nominally weighs
    estimated  INTEGER NOT NULL, -- 1 if its stacks were estimated from a call graph
    is_default INTEGER NOT NULL, -- 1 for the metric that commands show unasked
    total      INTEGER,          -- of all its weights
    samples    INTEGER           -- behind the total
);

CREATE TABLE string (
    key  INTEGER PRIMARY KEY,
    text TEXT NOT NULL -- valid UTF-8
);

CREATE TABLE module (
    key        INTEGER PRIMARY KEY,
    name       TEXT NOT NULL, -- the file's name, without folders
    path       TEXT NOT NULL, -- as recorded
    build_id   TEXT,          -- in hex: an ELF build id, a Mach-O UUID, or a PDB's GUID and age
    debug_name TEXT,          -- of its PDB or debug file; of the kernel, a symbol's address in that boot
    addressing TEXT NOT NULL  -- what frame.address counts from: file, relative (the image) or linked (zero)
);

CREATE TABLE function (
    key        INTEGER PRIMARY KEY,
    name       INTEGER NOT NULL, -- -> string: demangled
    short_name INTEGER,          -- -> string: of a GPU kernel
    module     INTEGER           -- -> module
);

CREATE TABLE frame (
    key      INTEGER PRIMARY KEY,
    function INTEGER NOT NULL, -- -> function
    kind     TEXT NOT NULL,    -- see enum frame_kind in store/model.h
    category INTEGER,          -- -> string: the collector's word for a slice's kind
    label    INTEGER,          -- -> string: a slice's own name, if numbered (ProfilerStep#7)
    file     INTEGER,          -- -> string: the source file
    line     INTEGER,          -- in that file
    address  INTEGER,          -- only of an unresolved frame: the offset in its module
    inlined  INTEGER NOT NULL  -- 1 if it was inlined into its caller
);

CREATE TABLE stack (
    key    INTEGER PRIMARY KEY,
    parent INTEGER,         -- -> stack: always a smaller id; NULL at a root
    frame  INTEGER NOT NULL -- -> frame: the innermost
);

CREATE TABLE args (
    key   INTEGER PRIMARY KEY,
    json  TEXT NOT NULL, -- an object, without the ids that differ from event to event
    name1 TEXT,          -- the name of the argument that events keep in id1
    name2 TEXT,          -- in id2
    name3 TEXT           -- in id3
);

CREATE TABLE gpu_detail (
    key           INTEGER PRIMARY KEY,
    grid_x        INTEGER, -- in blocks (work-groups)
    grid_y        INTEGER, -- likewise
    grid_z        INTEGER, -- likewise
    block_x       INTEGER, -- in threads (work-items)
    block_y       INTEGER, -- likewise
    block_z       INTEGER, -- likewise
    registers     INTEGER, -- of a thread
    shared_bytes  INTEGER, -- of a block, static and dynamic
    occupancy_pct REAL,    -- the collector's own figure
    direction     TEXT,    -- of a copy: HtoD, DtoH, DtoD, HtoH or PtoP
    source_memory TEXT,    -- pageable, pinned, device, array or managed
    target_memory TEXT     -- likewise
);

CREATE TABLE sample ( -- by track and time; also the rows of profiles and reports that have no times
    key    INTEGER PRIMARY KEY,
    track  INTEGER NOT NULL, -- -> track
    ts_ns  INTEGER,          -- when it was taken
    metric INTEGER NOT NULL, -- -> metric
    stack  INTEGER,          -- -> stack
    value  INTEGER NOT NULL, -- its weight
    count  INTEGER,          -- how many samples it stands for
    calls  INTEGER,          -- of the innermost frame
    args   INTEGER           -- -> args: its labels
);

CREATE TABLE slice ( -- by track and time, parents first; GPU work is in gpu_op instead
    key     INTEGER PRIMARY KEY,
    track   INTEGER NOT NULL, -- -> track
    ts_ns   INTEGER NOT NULL, -- its start
    dur_ns  INTEGER NOT NULL, -- its whole length
    self_ns INTEGER NOT NULL, -- while it was the latest-started open slice of its track
    depth   INTEGER NOT NULL, -- slices open around its start
    frame   INTEGER NOT NULL, -- -> frame
    stack   INTEGER NOT NULL, -- -> stack: those slices and itself
    args    INTEGER,          -- -> args
    id1     INTEGER,          -- see args.name1
    id2     INTEGER,          -- see args.name2
    id3     INTEGER           -- see args.name3
);

CREATE TABLE gpu_op ( -- by track and time
    key           INTEGER PRIMARY KEY,
    track         INTEGER NOT NULL, -- -> track: a queue
    ts_ns         INTEGER,          -- its start on the device
    dur_ns        INTEGER,          -- its length there
    kind          TEXT NOT NULL,    -- kernel, copy, memset or other
    communication INTEGER NOT NULL, -- 1 for a collective or other traffic between ranks
    frame         INTEGER NOT NULL, -- -> frame
    stack         INTEGER NOT NULL, -- -> stack: the launching call's, and itself
    bytes         INTEGER,          -- copied or set
    detail        INTEGER,          -- -> gpu_detail
    launch        INTEGER,          -- -> slice: the host call
    launch_track  INTEGER,          -- -> track: that call's
    launch_ts_ns  INTEGER,          -- that call's start
    launch_dur_ns INTEGER,          -- that call's length
    queued_ns     INTEGER,          -- when the runtime queued it
    submitted_ns  INTEGER,          -- when the runtime gave it to the device
    args          INTEGER,          -- -> args
    id1           INTEGER,          -- see args.name1
    id2           INTEGER,          -- see args.name2
    id3           INTEGER           -- see args.name3
);

CREATE TABLE instant ( -- by track and time
    key   INTEGER PRIMARY KEY,
    track INTEGER NOT NULL, -- -> track
    ts_ns INTEGER NOT NULL, -- when it happened
    frame INTEGER NOT NULL, -- -> frame
    args  INTEGER,          -- -> args
    id1   INTEGER,          -- see args.name1
    id2   INTEGER,          -- see args.name2
    id3   INTEGER           -- see args.name3
);

CREATE TABLE counter ( -- by track and time
    key   INTEGER PRIMARY KEY,
    track INTEGER NOT NULL, -- -> track: it has the name and the unit
    ts_ns INTEGER NOT NULL, -- when it was read
    value REAL NOT NULL     -- holds until the next reading
);

CREATE TABLE flow ( -- an arrow between two slices; launches are in gpu_op.launch instead
    key        INTEGER PRIMARY KEY,
    from_slice INTEGER NOT NULL, -- -> slice
    to_slice   INTEGER NOT NULL  -- -> slice
);

CREATE TABLE kernel_counter ( -- a hardware counter or derived figure of a kernel
    key    INTEGER PRIMARY KEY,
    frame  INTEGER NOT NULL, -- -> frame: the kernel
    gpu_op INTEGER,          -- -> gpu_op: the launch, if it is of one
    name   INTEGER NOT NULL, -- -> string
    unit   INTEGER,          -- -> string
    value  REAL NOT NULL     -- in that unit
);

CREATE TABLE summary ( -- a row of a report without a timeline; its total is a sample too
    key    INTEGER PRIMARY KEY,
    track  INTEGER NOT NULL, -- -> track
    metric INTEGER NOT NULL, -- -> metric
    frame  INTEGER NOT NULL, -- -> frame
    calls  INTEGER,          -- or launches
    total  INTEGER NOT NULL, -- of all calls
    min    INTEGER,          -- of one call
    max    INTEGER,          -- of one call
    median INTEGER,          -- of one call
    stddev INTEGER,          -- of one call
    bytes  INTEGER           -- of all copies
);

CREATE TABLE edge ( -- of a call graph that was recorded without stacks
    key    INTEGER PRIMARY KEY,
    metric INTEGER NOT NULL, -- -> metric
    caller INTEGER NOT NULL, -- -> frame
    callee INTEGER NOT NULL, -- -> frame
    value  INTEGER NOT NULL, -- inclusive cost of these calls
    calls  INTEGER           -- how many
);

CREATE TABLE pgo_record ( -- a function of an instrumented profile, whole, to be written back
    key           INTEGER PRIMARY KEY,
    frame         INTEGER NOT NULL, -- -> frame
    name          TEXT NOT NULL,    -- as the compiler wrote it
    hash          INTEGER NOT NULL, -- of its control flow: 64 bits, stored signed
    flags         TEXT,             -- the file's flag lines, such as :ir
    counters      TEXT NOT NULL,    -- decimal numbers, parted by blanks
    value_profile TEXT              -- its value sites, in the text format's own lines
);

CREATE TABLE weight ( -- roll-up of all events; by metric
    key          INTEGER PRIMARY KEY,
    metric       INTEGER NOT NULL, -- -> metric
    track        INTEGER NOT NULL, -- -> track
    launch_track INTEGER,          -- -> track: the thread that launched this GPU work
    stack        INTEGER,          -- -> stack
    value        INTEGER NOT NULL, -- self weight of the stack
    samples      INTEGER,          -- behind that weight
    calls        INTEGER           -- of the innermost frame
);

CREATE TABLE function_total ( -- roll-up of `weight`; by metric
    key           INTEGER PRIMARY KEY,
    metric        INTEGER NOT NULL, -- -> metric
    function      INTEGER NOT NULL, -- -> function
    self          INTEGER,          -- callees excluded; NULL for an inclusive metric
    total         INTEGER NOT NULL, -- callees included; recursion counts once
    calls         INTEGER,          -- recursive ones too
    self_samples  INTEGER,          -- behind self
    total_samples INTEGER           -- behind total
);

CREATE TABLE run_total ( -- roll-up of the timeline: what diff and trend compare of a whole run
    key   INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,   -- steps, step_ns (their mean), kernels, gpu_busy_ns or gpu_idle_ns
    value INTEGER NOT NULL -- summed over the devices; steps are those of one rank
);
