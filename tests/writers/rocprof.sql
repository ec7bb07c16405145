-- The results.db of rocprof v1's last versions: a range around a launch and a copy.
CREATE TABLE rocTX (BeginNs, EndNs, __section, __lane, pid, tid, Name, "Index");
INSERT INTO rocTX VALUES (100, 500, 0, 5, 5, 5, 'forward', 0);
CREATE TABLE HIP (BeginNs, EndNs, pid, tid, Name, args, "Index", __section);
INSERT INTO HIP VALUES (110, 130, 5, 5, 'hipLaunchKernel', '( stream(0))', 1, 2),
    (140, 400, 5, 5, 'hipMemcpy', '( dst(0x1) src(0x2) sizeBytes(64) kind(2))', 2, 2);
CREATE TABLE OPS (BeginNs, EndNs, "dev-id", "queue-id", Name, pid, tid, "Index", __section);
INSERT INTO OPS VALUES (200, 300, 2, 0, 'scale(float*)', 5, 5, 1, 8);
CREATE TABLE COPY (BeginNs, EndNs, "dev-id", "queue-id", Name, pid, tid, "Index", __section);
INSERT INTO COPY VALUES (310, 390, 2, 0, 'CopyDeviceToHost', 5, 5, 2, 1);
