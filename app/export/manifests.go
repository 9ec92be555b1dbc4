package export

// These are the parts of the Kubernetes API that an export uses.
type (
	manifest struct {
		APIVersion string   `yaml:"apiVersion"`
		Kind       string   `yaml:"kind"`
		Metadata   metadata `yaml:"metadata"`
		// Spec is a podSpec, a networkPolicy or an ingressPolicy.
		Spec any `yaml:"spec"`
	}
	metadata struct {
		Name   string            `yaml:"name"`
		Labels map[string]string `yaml:"labels,omitempty"`
	}

	podSpec struct {
		AutomountServiceAccountToken bool           `yaml:"automountServiceAccountToken"`
		EnableServiceLinks           bool           `yaml:"enableServiceLinks"`
		RestartPolicy                string         `yaml:"restartPolicy"`
		ActiveDeadlineSeconds        int64          `yaml:"activeDeadlineSeconds,omitempty"`
		DNSPolicy                    string         `yaml:"dnsPolicy,omitempty"`
		DNSConfig                    *podDNS        `yaml:"dnsConfig,omitempty"`
		Containers                   []podContainer `yaml:"containers"`
		Volumes                      []podVolume    `yaml:"volumes,omitempty"`
	}
	podContainer struct {
		Name            string          `yaml:"name"`
		Image           string          `yaml:"image"`
		Command         []string        `yaml:"command,omitempty,flow"`
		Env             []podVariable   `yaml:"env,omitempty"`
		Readiness       *readiness      `yaml:"readinessProbe,omitempty"`
		WorkingDir      string          `yaml:"workingDir,omitempty"`
		SecurityContext securityContext `yaml:"securityContext"`
		VolumeMounts    []volumeMount   `yaml:"volumeMounts,omitempty"`
	}
	securityContext struct {
		RunAsUser                *int64         `yaml:"runAsUser,omitempty"`
		RunAsNonRoot             bool           `yaml:"runAsNonRoot,omitempty"`
		ReadOnlyRootFilesystem   bool           `yaml:"readOnlyRootFilesystem"`
		AllowPrivilegeEscalation bool           `yaml:"allowPrivilegeEscalation"`
		Capabilities             capabilities   `yaml:"capabilities,omitempty"`
		SeccompProfile           seccompProfile `yaml:"seccompProfile"`
	}
	capabilities struct {
		Drop []string `yaml:"drop,omitempty,flow"`
		Add  []string `yaml:"add,omitempty,flow"`
	}
	seccompProfile struct {
		Type string `yaml:"type"`
	}
	volumeMount struct {
		Name      string `yaml:"name"`
		MountPath string `yaml:"mountPath"`
		ReadOnly  bool   `yaml:"readOnly,omitempty"`
	}
	podVolume struct {
		Name      string     `yaml:"name"`
		EmptyDir  *emptyDir  `yaml:"emptyDir,omitempty"`
		HostPath  *hostPath  `yaml:"hostPath,omitempty"`
		Claim     *claim     `yaml:"persistentVolumeClaim,omitempty"`
		ConfigMap *reference `yaml:"configMap,omitempty"`
	}
	emptyDir struct {
		Medium string `yaml:"medium,omitempty"`
	}
	reference struct {
		Name string `yaml:"name"`
		Key  string `yaml:"key,omitempty"`
	}
	podVariable struct {
		Name  string `yaml:"name"`
		Value string `yaml:"value,omitempty"`
		// From has one key, which is the kind of the reference.
		From map[string]reference `yaml:"valueFrom,omitempty"`
	}
	podDNS struct {
		Nameservers []string `yaml:"nameservers,flow"`
	}
	readiness struct {
		TCPSocket struct {
			Port int `yaml:"port"`
		} `yaml:"tcpSocket"`
	}
	hostPath struct {
		Path string `yaml:"path"`
	}
	claim struct {
		ClaimName string `yaml:"claimName"`
	}

	networkPolicy struct {
		PodSelector selector     `yaml:"podSelector"`
		PolicyTypes []string     `yaml:"policyTypes,flow"`
		Egress      []egressRule `yaml:"egress"`
	}
	ingressPolicy struct {
		PodSelector selector      `yaml:"podSelector"`
		PolicyTypes []string      `yaml:"policyTypes,flow"`
		Ingress     []ingressRule `yaml:"ingress"`
	}
	ingressRule struct {
		From  []peer        `yaml:"from"`
		Ports []networkPort `yaml:"ports"`
	}
	selector struct {
		MatchLabels map[string]string `yaml:"matchLabels"`
	}
	egressRule struct {
		To    []peer        `yaml:"to"`
		Ports []networkPort `yaml:"ports"`
	}
	peer struct {
		IPBlock ipBlock   `yaml:"ipBlock,omitempty"`
		Pods    *selector `yaml:"podSelector,omitempty"`
	}
	ipBlock struct {
		CIDR string `yaml:"cidr"`
	}
	networkPort struct {
		Protocol string `yaml:"protocol"`
		Port     int    `yaml:"port"`
	}
)
