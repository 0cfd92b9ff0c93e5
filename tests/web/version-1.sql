-- A workbench's database as the first release wrote it. Never edit this.
PRAGMA user_version = 1;
PRAGMA application_id = 1332628585;
BEGIN TRANSACTION;
CREATE TABLE answers (
        survey INTEGER NOT NULL,
        respondent INTEGER NOT NULL,
        position INTEGER NOT NULL,
        rating INTEGER NOT NULL,
        basis TEXT,
        comment TEXT NOT NULL,
        time TEXT NOT NULL,
        PRIMARY KEY (survey, respondent, position),
        FOREIGN KEY (survey, respondent) REFERENCES respondents ON DELETE CASCADE
    ) WITHOUT ROWID;
INSERT INTO "answers" VALUES(1,1,0,4,'name','Close.','2027-01-04T13:57:02.255644+00:00');
CREATE TABLE decisions (
        turn INTEGER PRIMARY KEY AUTOINCREMENT,
        proposal INTEGER NOT NULL UNIQUE REFERENCES proposals ON DELETE CASCADE,
        action TEXT NOT NULL,
        target TEXT,
        relation TEXT,
        rank INTEGER,
        seconds REAL,
        time TEXT NOT NULL
    );
INSERT INTO "decisions" VALUES(1,1,'move','EX:0003','child',NULL,3.0,'2027-01-04T13:57:02.679040+00:00');
CREATE TABLE own_ratings (
        a TEXT NOT NULL,
        b TEXT NOT NULL,
        rating INTEGER NOT NULL,
        time TEXT NOT NULL,
        PRIMARY KEY (a, b)
    );
INSERT INTO "own_ratings" VALUES('EX:0003','EX:0012',2,'2027-01-04T13:57:02.269548+00:00');
CREATE TABLE proposals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        definition TEXT NOT NULL,
        sense INTEGER NOT NULL,
        proposal TEXT NOT NULL,
        UNIQUE (label, definition, sense)
    );
INSERT INTO "proposals" VALUES(1,'Swap','',1,'{"version": 1, "label": "Swap", "definition": null, "places": [{"id": "EX:0001", "label": "Process", "relation": "child", "score": 0.09567, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0072", "label": "Communicate", "relation": "child", "score": 0.064543, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0085", "label": "Evaluate", "relation": "child", "score": 0.060841, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0066", "label": "Manage people", "relation": "child", "score": 0.050425, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0054", "label": "Manage money", "relation": "child", "score": 0.048583, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0041", "label": "Move goods", "relation": "child", "score": 0.048074, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0017", "label": "Provide", "relation": "child", "score": 0.046649, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}, {"id": "EX:0101", "label": "Role", "relation": "child", "score": 0.046457, "recommended": false, "evidence": "thin evidence: the ontology has no word of this name; above near matches; from name", "sibling": null}], "used": ["name"], "caution": "thin evidence: the ontology has no word of this name", "sense": 1, "share": 1.0, "frame": [], "sentences": []}');
CREATE TABLE respondents (
        survey INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
        number INTEGER NOT NULL,
        secret TEXT NOT NULL UNIQUE,
        about TEXT,
        PRIMARY KEY (survey, number)
    );
INSERT INTO "respondents" VALUES(1,1,'61418abe952204f3a2f62e6f25b9ad5c','{"age": "20 to 29"}');
CREATE TABLE results (
        survey INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
        kind TEXT NOT NULL,
        time TEXT NOT NULL,
        ratings INTEGER NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (survey, kind)
    );
CREATE TABLE surveys (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,
        created TEXT NOT NULL,
        open INTEGER NOT NULL DEFAULT 1,
        questionnaire TEXT NOT NULL
    );
INSERT INTO "surveys" VALUES(1,'3072f87fd02bdb1ad2edce2f','2027-01-04T13:57:02.222300+00:00',1,'{"title":"Processes","introduction":"","example":{"a":{"id":"EX:0003","label":"Buy","definition":"Obtain goods or services from a supplier in return for money.","parts":"has part: Receive goods; has part: Pay; has part: Place order; performed by: Buyer; has part: Identify need; has part: Select supplier"},"b":{"id":"EX:0004","label":"Buy in a shop","definition":"Buy goods that are picked from a shelf and paid for on the spot.","parts":"channel: in person; cost: 5; days: 0.1; has part: Receive goods; has part: Pay; has part: Place order; has part: Identify need; has part: Select supplier; performed by: Buyer"},"block":2},"pairs":[{"a":{"id":"EX:0050","label":"Return goods","definition":"Send goods back to their supplier.","parts":"cost: 25; days: 5; has part: Pack goods; performed by: Warehouse worker"},"b":{"id":"EX:0051","label":"Pack goods","definition":"Put goods in boxes so that they travel safely.","parts":"cost: 3; days: 0.1; performed by: Warehouse worker"},"block":1},{"a":{"id":"EX:0108","label":"Recruiter","definition":"A person who finds new workers.","parts":null},"b":{"id":"EX:0020","label":"Sell online","definition":"Sell goods through the organisation''s website.","parts":"channel: online; cost: 2; days: 3; has part: Pack goods; has part: Deliver; has part: Receive payment; has part: Advertise; has part: Take order; performed by: Salesperson"},"block":1},{"a":{"id":"EX:0054","label":"Manage money","definition":"Look after what the organisation owns and owes.","parts":"performed by: Accountant"},"b":{"id":"EX:0057","label":"Pay by bank transfer","definition":"Pay by having a bank move money between accounts.","parts":"channel: online; cost: 2; days: 2; has part: Approve; performed by: Accountant"},"block":1},{"a":{"id":"EX:0108","label":"Recruiter","definition":"A person who finds new workers.","parts":null},"b":{"id":"EX:0108","label":"Recruiter","definition":"A person who finds new workers.","parts":null},"block":1}],"questions":[{"key":"age","text":"Your age","choices":["under 20","20 to 29","30 to 39","40 to 49","50 to 59","60 or over"]},{"key":"education","text":"Your highest education","choices":["school","vocational","bachelor","master","doctorate"]},{"key":"english","text":"Your knowledge of English","choices":["none","basic","good","fluent"]},{"key":"subject_knowledge","text":"Your knowledge of this survey''s subject","choices":["none","basic","good","expert"]},{"key":"computer_science","text":"Do you have any knowledge of computer science?","choices":["yes","no"]},{"key":"linguistics","text":"Do you have any knowledge of linguistics?","choices":["yes","no"]}]}');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('surveys',1);
INSERT INTO "sqlite_sequence" VALUES('proposals',1);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
COMMIT;
