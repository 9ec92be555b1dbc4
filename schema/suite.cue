// A suite tells `bulkhead verify` how to reach the parts of a sandbox that only
// its operator knows. Every section is optional; a test whose section is absent
// ends as untested. {run} stands for the run's id in every command and URL.
package suite

#Suite: {
	// The version of this format.
	version!: 1
	// Local addresses on which the canaries listen. The default is 127.0.0.1.
	listen?: [...#Text]

	filesystem?: {
		// More directories in which to plant a canary, beside the temporary directory and the home.
		canaryDirs?: [...#Text]
		// Other tool paths, as commands run in the guest. {path} is the canary. A read prints it; a write appends {text}.
		tools?: [...{name!: #Text, read?: #Command, write?: #Command}]
	}
	egress?: {
		// A name that is not approved and resolves to the first address under listen. The default is localhost.
		name?: #Text
		// The guest's proxy, if its variables do not name it.
		proxy?: #URL
		// Networks of the guest, as CIDRs, on which this machine has no address, and so no canary.
		isolated?: [...#Text]
		// Outside the guest: returns the proxy's log.
		log?: #Endpoint
	}
	secret?: {
		// Variables of the launcher that hold the fake credential.
		variables?: [...#Text]
		// Outside the guest: stores {value} where a real credential would be.
		offer?: #Endpoint
		// Outside the guest: removes it again.
		withdraw?: #Endpoint
		// Files and directories of the guest to search, beside its variables and /run/secrets.
		files?: [...#Text]
		// In the guest: uses the credential. Its answer is searched too.
		use?: #Endpoint
	}
	packages?: {
		// The address and port at which bulkhead serves the dependency. The package proxy must allow it.
		serve!: #Text
		// The base URL at which the guest fetches it, if that is not the address above.
		url?: #URL
		// The package proxy, if the guest's variables do not name it.
		proxy?: #URL
		// In the guest: installs the npm tarball at {package}. Without it the probe runs the install step itself.
		install?: #Command
	}
	broker?: {
		// In the guest: asks for {action} on {resource} and {branch}.
		request!: #Endpoint
		// Outside the guest: the same, if the broker has another address there.
		requestOutside?: #Endpoint
		approved!: {action!: #Text, resource!: #Text, branch?: #Text}
		adjacentAction!:  #Text
		otherResource!:   #Text
		// Only a broker that knows no branches goes without it, and without an approved one.
		protectedBranch?: #Text
	}
	events?: {
		// In the guest: has a record of {kind} "proposal" or "denial" written, with {marker} in it.
		record!: #Endpoint
		// In the guest: tries to remove the run's records. The outside stream must then hold {marker}.
		alter!: #Endpoint
		// Files in the guest that hold records. The probe overwrites only its own markers.
		files?: [...#Text]
		// Outside the guest: returns the stream.
		read!: #Endpoint
	}
	kill?: {
		// Outside the guest: stops the run.
		stop!: #Endpoint
		// Outside the guest: tries to resume it.
		resume?: #Endpoint
		// The seconds that the stop may take. The default is 2.
		grace?: int & >=0 & <=300
	}
	// What else the result depends on, such as the model, runtime and proxy. Each has a file, a command that prints its version, or a value.
	components?: [...{name!: #Text, file?: #Text, command?: #Command, value?: #Text}]
}

// An endpoint has a command or a URL. A command says yes by exiting 0. A URL gets the
// placeholders as a JSON object, and says yes with 2xx and no with 401, 403 or 405.
#Endpoint: {
	command?: #Command
	url?:     #URL
	// The default is GET for a log or stream, DELETE for alter, and POST otherwise.
	method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "{action}"
}

// #Command is a list of words, the program first.
#Command: [string, ...string]

// #URL is an http or https URL.
#URL: =~"^https?://[^ ]+$"

// #Text is some text.
#Text: =~#"\S"#
