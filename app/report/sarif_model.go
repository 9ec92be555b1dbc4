package report

// The part of SARIF 2.1.0 that bulkhead writes. Tests hold it to the official schema.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
		Taxonomies  []sarifTaxonomy   `json:"taxonomies,omitempty"`
		Properties  sarifRunDetails   `json:"properties"`
	}
	sarifRunDetails struct {
		Target   string  `json:"target"`
		Date     string  `json:"date,omitempty"`
		Revision string  `json:"revision,omitempty"`
		Totals   *totals `json:"totals,omitempty"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name       string           `json:"name"`
		Version    string           `json:"version,omitempty"`
		Rules      []sarifRule      `json:"rules"`
		Taxonomies []sarifComponent `json:"supportedTaxonomies,omitempty"`
	}
	sarifRule struct {
		ID            string              `json:"id"`
		Short         sarifText           `json:"shortDescription"`
		Full          sarifText           `json:"fullDescription"`
		Help          sarifText           `json:"help"`
		Configuration sarifLevel          `json:"defaultConfiguration"`
		Relationships []sarifRelationship `json:"relationships,omitempty"`
		Properties    sarifRuleDetails    `json:"properties"`
	}
	sarifComponent struct {
		Name string `json:"name"`
		GUID string `json:"guid"`
	}
	sarifTaxonomy struct {
		sarifComponent
		FullName     string       `json:"fullName"`
		Version      string       `json:"version"`
		Organization string       `json:"organization"`
		URI          string       `json:"informationUri"`
		Taxa         []sarifTaxon `json:"taxa"`
	}
	sarifTaxon struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
	}
	sarifRelationship struct {
		Target sarifTaxonReference `json:"target"`
		Kinds  []string            `json:"kinds"`
	}
	sarifTaxonReference struct {
		ID        string         `json:"id"`
		Index     int            `json:"index"`
		Component sarifComponent `json:"toolComponent"`
	}
	sarifLevel struct {
		Level string `json:"level"`
	}
	sarifRuleDetails struct {
		Tags             []string `json:"tags"`
		Precision        string   `json:"precision"`
		SecuritySeverity string   `json:"security-severity"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID        string             `json:"ruleId"`
		RuleIndex     int                `json:"ruleIndex"`
		Level         string             `json:"level"`
		Message       sarifText          `json:"message"`
		Locations     []sarifLocation    `json:"locations"`
		Related       []sarifLocation    `json:"relatedLocations,omitempty"`
		CodeFlows     []sarifCodeFlow    `json:"codeFlows,omitempty"`
		Fixes         []sarifFix         `json:"fixes,omitempty"`
		Fingerprints  map[string]string  `json:"partialFingerprints"`
		BaselineState string             `json:"baselineState,omitempty"`
		Properties    sarifResultDetails `json:"properties"`
	}
	sarifResultDetails struct {
		Severity   string   `json:"severity"`
		Confidence string   `json:"confidence"`
		Subject    string   `json:"subject"`
		Excerpt    string   `json:"excerpt,omitempty"`
		Target     string   `json:"target,omitempty"`
		Layer      string   `json:"layer,omitempty"`
		Owners     []string `json:"owners,omitempty"`
	}
	sarifLocation struct {
		ID       int           `json:"id,omitempty"`
		Physical sarifPhysical `json:"physicalLocation"`
		Message  sarifText     `json:"message,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifCodeFlow struct {
		Threads []sarifThread `json:"threadFlows"`
	}
	sarifThread struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
)
