-- Process 16, whose thread id is stored signed; one range around a launch and a copy.
CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value TEXT);
INSERT INTO StringTable VALUES (1, '_Z5scalePf'), (2, 'forward'),
    (3, './app --token=hunter2-secret');
CREATE TABLE CUPTI_ACTIVITY_KIND_NAME (objectKind, objectId, name);
INSERT INTO CUPTI_ACTIVITY_KIND_NAME VALUES (1, x'1000000000000000', 3);
CREATE TABLE CUPTI_ACTIVITY_KIND_MARKER (flags, timestamp, id, objectId, name);
INSERT INTO CUPTI_ACTIVITY_KIND_MARKER VALUES (2, 100, 1, x'10000000feffffff', 2),
    (4, 500, 1, x'10000000feffffff', 0);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (cbid, start, end, processId, threadId, correlationId);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (211, 110, 130, 16, -2, 1), (31, 140, 400, 16, -2, 2),
    (9999, 600, 601, 16, -2, 3);
CREATE TABLE CUPTI_ACTIVITY_KIND_DRIVER (cbid, start, end, processId, threadId, correlationId);
INSERT INTO CUPTI_ACTIVITY_KIND_DRIVER VALUES (1, 10, 15, 16, -2, 4);
CREATE TABLE CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL (start, end, deviceId, streamId, correlationId,
    name);
INSERT INTO CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL VALUES (200, 300, 0, 7, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, correlationId, bytes,
    copyKind, srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (310, 390, 0, 7, 2, 64, 2, 3, 1);
