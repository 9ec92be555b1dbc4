package framework

// Weaknesses. MITRE allows each for mapping; add none that it discourages or prohibits.
var (
	cwe15   = &Entry{CWE, "CWE-15", "External Control of System or Configuration Setting"}
	cwe61   = &Entry{CWE, "CWE-61", "UNIX Symbolic Link (Symlink) Following"}
	cwe183  = &Entry{CWE, "CWE-183", "Permissive List of Allowed Inputs"}
	cwe201  = &Entry{CWE, "CWE-201", "Insertion of Sensitive Information Into Sent Data"}
	cwe250  = &Entry{CWE, "CWE-250", "Execution with Unnecessary Privileges"}
	cwe272  = &Entry{CWE, "CWE-272", "Least Privilege Violation"}
	cwe295  = &Entry{CWE, "CWE-295", "Improper Certificate Validation"}
	cwe312  = &Entry{CWE, "CWE-312", "Cleartext Storage of Sensitive Information"}
	cwe319  = &Entry{CWE, "CWE-319", "Cleartext Transmission of Sensitive Information"}
	cwe356  = &Entry{CWE, "CWE-356", "Product UI does not Warn User of Unsafe Actions"}
	cwe420  = &Entry{CWE, "CWE-420", "Unprotected Alternate Channel"}
	cwe424  = &Entry{CWE, "CWE-424", "Improper Protection of Alternate Path"}
	cwe451  = &Entry{CWE, "CWE-451", "User Interface (UI) Misrepresentation of Critical Information"}
	cwe459  = &Entry{CWE, "CWE-459", "Incomplete Cleanup"}
	cwe494  = &Entry{CWE, "CWE-494", "Download of Code Without Integrity Check"}
	cwe522  = &Entry{CWE, "CWE-522", "Insufficiently Protected Credentials"}
	cwe526  = &Entry{CWE, "CWE-526", "Cleartext Storage of Sensitive Information in an Environment Variable"}
	cwe538  = &Entry{CWE, "CWE-538", "Insertion of Sensitive Information into Externally-Accessible File or Directory"}
	cwe552  = &Entry{CWE, "CWE-552", "Files or Directories Accessible to External Parties"}
	cwe613  = &Entry{CWE, "CWE-613", "Insufficient Session Expiration"}
	cwe636  = &Entry{CWE, "CWE-636", "Not Failing Securely ('Failing Open')"}
	cwe653  = &Entry{CWE, "CWE-653", "Improper Isolation or Compartmentalization"}
	cwe672  = &Entry{CWE, "CWE-672", "Operation on a Resource after Expiration or Release"}
	cwe732  = &Entry{CWE, "CWE-732", "Incorrect Permission Assignment for Critical Resource"}
	cwe770  = &Entry{CWE, "CWE-770", "Allocation of Resources Without Limits or Throttling"}
	cwe778  = &Entry{CWE, "CWE-778", "Insufficient Logging"}
	cwe798  = &Entry{CWE, "CWE-798", "Use of Hard-coded Credentials"}
	cwe807  = &Entry{CWE, "CWE-807", "Reliance on Untrusted Inputs in a Security Decision"}
	cwe829  = &Entry{CWE, "CWE-829", "Inclusion of Functionality from Untrusted Control Sphere"}
	cwe862  = &Entry{CWE, "CWE-862", "Missing Authorization"}
	cwe863  = &Entry{CWE, "CWE-863", "Incorrect Authorization"}
	cwe918  = &Entry{CWE, "CWE-918", "Server-Side Request Forgery (SSRF)"}
	cwe923  = &Entry{CWE, "CWE-923", "Improper Restriction of Communication Channel to Intended Endpoints"}
	cwe1220 = &Entry{CWE, "CWE-1220", "Insufficient Granularity of Access Control"}
	cwe1327 = &Entry{CWE, "CWE-1327", "Binding to an Unrestricted IP Address"}
	cwe1427 = &Entry{CWE, "CWE-1427", "Improper Neutralization of Input Used for LLM Prompting"}
)

// Risks.
var (
	asi01 = &Entry{OWASP, "ASI01", "Agent Goal Hijack"}
	asi02 = &Entry{OWASP, "ASI02", "Tool Misuse and Exploitation"}
	asi03 = &Entry{OWASP, "ASI03", "Identity and Privilege Abuse"}
	asi04 = &Entry{OWASP, "ASI04", "Agentic Supply Chain Vulnerabilities"}
	asi05 = &Entry{OWASP, "ASI05", "Unexpected Code Execution (RCE)"}
	asi09 = &Entry{OWASP, "ASI09", "Human-Agent Trust Exploitation"}
	asi10 = &Entry{OWASP, "ASI10", "Rogue Agents"}
)

// Techniques. An x in a name starts a sub-technique's number.
var (
	t0010     = &Entry{ATLAS, "AML.T0010", "Supply Chain Compromise"}
	t0010x001 = &Entry{ATLAS, "AML.T0010.001", "Supply Chain Compromise: Software"}
	t0010x004 = &Entry{ATLAS, "AML.T0010.004", "Supply Chain Compromise: Container Registry"}
	t0011x001 = &Entry{ATLAS, "AML.T0011.001", "User Execution: Malicious Package"}
	t0011x002 = &Entry{ATLAS, "AML.T0011.002", "User Execution: Poisoned AI Agent Tool"}
	t0025     = &Entry{ATLAS, "AML.T0025", "Exfiltration via Cyber Means"}
	t0034x002 = &Entry{ATLAS, "AML.T0034.002", "Cost Harvesting: Agentic Resource Consumption"}
	t0037     = &Entry{ATLAS, "AML.T0037", "Data from Local System"}
	t0050     = &Entry{ATLAS, "AML.T0050", "Command and Scripting Interpreter"}
	t0051x001 = &Entry{ATLAS, "AML.T0051.001", "LLM Prompt Injection: Indirect"}
	t0053     = &Entry{ATLAS, "AML.T0053", "AI Agent Tool Invocation"}
	t0055     = &Entry{ATLAS, "AML.T0055", "Unsecured Credentials"}
	t0068     = &Entry{ATLAS, "AML.T0068", "LLM Prompt Obfuscation"}
	t0081     = &Entry{ATLAS, "AML.T0081", "Modify AI Agent Configuration"}
	t0083     = &Entry{ATLAS, "AML.T0083", "Credentials from AI Agent Configuration"}
	t0086     = &Entry{ATLAS, "AML.T0086", "Exfiltration via AI Agent Tool Invocation"}
	t0091x000 = &Entry{ATLAS, "AML.T0091.000", "Use Alternate Authentication Material: Application Access Token"}
	t0093     = &Entry{ATLAS, "AML.T0093", "Prompt Infiltration via Public-Facing Application"}
	t0098     = &Entry{ATLAS, "AML.T0098", "AI Agent Tool Credential Harvesting"}
	t0105     = &Entry{ATLAS, "AML.T0105", "Escape to Host"}
	t0109     = &Entry{ATLAS, "AML.T0109", "AI Supply Chain Rug Pull"}
	t0112x000 = &Entry{ATLAS, "AML.T0112.000", "Machine Compromise: Local AI Agent"}
)

// Controls, all of the high-impact baseline. An x in a name starts an enhancement's number.
var (
	ac3    = &Entry{NIST, "AC-3", "Access Enforcement"}
	ac4    = &Entry{NIST, "AC-4", "Information Flow Enforcement"}
	ac6    = &Entry{NIST, "AC-6", "Least Privilege"}
	ac6x2  = &Entry{NIST, "AC-6(2)", "Least Privilege: Non-privileged Access for Nonsecurity Functions"}
	ac6x10 = &Entry{NIST, "AC-6(10)", "Least Privilege: Prohibit Non-privileged Users from Executing Privileged Functions"}
	ac22   = &Entry{NIST, "AC-22", "Publicly Accessible Content"}
	au9    = &Entry{NIST, "AU-9", "Protection of Audit Information"}
	au12   = &Entry{NIST, "AU-12", "Audit Record Generation"}
	cm2    = &Entry{NIST, "CM-2", "Baseline Configuration"}
	cm3    = &Entry{NIST, "CM-3", "Configuration Change Control"}
	cm4    = &Entry{NIST, "CM-4", "Impact Analyses"}
	cm4x2  = &Entry{NIST, "CM-4(2)", "Impact Analyses: Verification of Controls"}
	cm5    = &Entry{NIST, "CM-5", "Access Restrictions for Change"}
	cm6    = &Entry{NIST, "CM-6", "Configuration Settings"}
	cm7    = &Entry{NIST, "CM-7", "Least Functionality"}
	cm7x2  = &Entry{NIST, "CM-7(2)", "Least Functionality: Prevent Program Execution"}
	cm7x5  = &Entry{NIST, "CM-7(5)", "Least Functionality: Authorized Software — Allow-by-exception"}
	cm11   = &Entry{NIST, "CM-11", "User-installed Software"}
	ia5    = &Entry{NIST, "IA-5", "Authenticator Management"}
	ia5x6  = &Entry{NIST, "IA-5(6)", "Authenticator Management: Protection of Authenticators"}
	ir4    = &Entry{NIST, "IR-4", "Incident Handling"}
	sc3    = &Entry{NIST, "SC-3", "Security Function Isolation"}
	sc4    = &Entry{NIST, "SC-4", "Information in Shared System Resources"}
	sc5    = &Entry{NIST, "SC-5", "Denial-of-service Protection"}
	sc7    = &Entry{NIST, "SC-7", "Boundary Protection"}
	sc7x5  = &Entry{NIST, "SC-7(5)", "Boundary Protection: Deny by Default — Allow by Exception"}
	sc7x21 = &Entry{NIST, "SC-7(21)", "Boundary Protection: Isolation of System Components"}
	sc8    = &Entry{NIST, "SC-8", "Transmission Confidentiality and Integrity"}
	sc24   = &Entry{NIST, "SC-24", "Fail in Known State"}
	sc28   = &Entry{NIST, "SC-28", "Protection of Information at Rest"}
	sc39   = &Entry{NIST, "SC-39", "Process Isolation"}
	si4    = &Entry{NIST, "SI-4", "System Monitoring"}
	si4x4  = &Entry{NIST, "SI-4(4)", "System Monitoring: Inbound and Outbound Communications Traffic"}
	si6    = &Entry{NIST, "SI-6", "Security and Privacy Function Verification"}
	si7    = &Entry{NIST, "SI-7", "Software, Firmware, and Information Integrity"}
	si10   = &Entry{NIST, "SI-10", "Information Input Validation"}
	sr3    = &Entry{NIST, "SR-3", "Supply Chain Controls and Processes"}
)
