// Generated from the OpenAPI document by `npm run client`. Do not edit.
export interface paths {
    "/api/v1/zones": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_zones"];
        put?: never;
        post: operations["create_zone"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/zones/{zone_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_zone"];
        put?: never;
        post?: never;
        delete: operations["delete_zone"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/zones/{zone_id}/origin": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["set_zone_origin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/samples": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_samples"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/public-zones": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_public_zones"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_studies"];
        put?: never;
        post: operations["create_study"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/estimate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["estimate_study"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_study"];
        put?: never;
        post?: never;
        delete: operations["delete_study"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["follow_study"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["cancel_study"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/rerun": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["rerun_study"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_report"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/report.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_report_csv"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/report.md": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_report_markdown"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/exports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["create_export"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/exports/{export_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_export"];
        put?: never;
        post?: never;
        delete: operations["delete_export"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/exports/{export_id}/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["download_export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/{study_id}/shares": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["create_share"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shares": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_shares"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shares/{share_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["revoke_share"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shared/{token}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_shared_report"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shared/{token}/report.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_shared_csv"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shared/{token}/report.md": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_shared_markdown"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shared/{token}/link": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_shared_link"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_workers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workers/{worker_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["forget_worker"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/algorithms": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_algorithms"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/presets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_presets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_session"];
        put?: never;
        post: operations["sign_in"];
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_tokens"];
        put?: never;
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{token_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AlgorithmListing: {
            id: string;
            label: string;
            family: "rsa" | "ecdsa" | "eddsa" | "ml-dsa" | "falcon" | "mayo" | "uov" | "sphincs" | "slh-dsa" | "mtl" | "snova" | "hawk" | "sqisign" | "antrag" | "custom" | "combined";
            number: number | null;
            iana_number: boolean;
            public_key_bytes: number;
            signature_bytes: number;
            variable_length: components["schemas"]["LengthRange"] | null;
            mtl: boolean;
            post_quantum: boolean;
            category: number | null;
            version: string;
            status: "classical" | "standardised" | "selected" | "candidate" | "experimental" | "superseded" | "unconfirmed" | "below-category" | "withdrawn";
            standing: string;
            standing_date: string | null;
            source: string;
            warning: string | null;
            parts: string[];
            runnable: boolean;
            reason: string | null;
        };
        ApexResponse: {
            type: "DNSKEY" | "SOA" | "NS" | "CDS" | "CDNSKEY";
            bytes: number;
            required_bytes: number;
            fit: "whole" | "trimmed" | "tcp" | "unsendable";
        };
        Assumptions: {
            timing: string[];
            sizes: string[];
            fit: string[];
            budget: string[];
            rollovers: string[];
            traffic: string[];
            delivery: string[];
            operations: string[];
            verdicts: string[];
        };
        BudgetLimits: {
            all_bytes: number | null;
            p99_bytes: number | null;
            p95_bytes: number | null;
        };
        BudgetMark: {
            algorithm: string;
            signature_bytes: number;
            share: number;
            traffic_share: number;
            basis: "measured" | "computed" | "estimated";
        };
        BudgetPoint: {
            signature_bytes: number;
            share: number;
            traffic_share: number;
        };
        Cell: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            state: "waiting" | "partial" | "done" | "failed" | "size-only";
            reason: string | null;
            warning: string | null;
            signatures: number | null;
            rounds: number;
            sign_seconds: components["schemas"]["Figure"] | null;
            verify_seconds: components["schemas"]["Figure"] | null;
            sign_ratio: components["schemas"]["Figure"] | null;
            verify_ratio: components["schemas"]["Figure"] | null;
            text_bytes: components["schemas"]["Figure"] | null;
            wire_bytes: components["schemas"]["Figure"] | null;
            text_growth: components["schemas"]["Figure"] | null;
            wire_growth: components["schemas"]["Figure"] | null;
            sign_cpu_seconds: components["schemas"]["Figure"] | null;
            verify_cpu_seconds: components["schemas"]["Figure"] | null;
            peak_rss_bytes: components["schemas"]["Figure"] | null;
            sign: components["schemas"]["Timing"] | null;
            verify: components["schemas"]["Timing"] | null;
            phases: components["schemas"]["Phases"] | null;
            sampled_signatures: number | null;
            machine: number | null;
            capped: boolean | null;
        };
        Check: {
            limit: "security" | "unsendable" | "signature-size" | "tcp-share" | "window" | "signing-rate" | "validation-rate";
            label: string;
            result: "passed" | "failed" | "waived" | "unchecked";
            text: string;
            basis: ("measured" | "computed" | "estimated") | null;
        };
        ClassFit: {
            count: number;
            whole: number;
            trimmed: number;
            tcp: number;
            unsendable: number;
            min_bytes: number | null;
            median_bytes: number | null;
            p95_bytes: number | null;
            max_bytes: number | null;
            mean_bytes: number | null;
            max_required_bytes: number | null;
            basis: "measured" | "computed" | "estimated";
            histogram: components["schemas"]["SizeBin"][];
            largest: components["schemas"]["QueryFit"][];
        };
        CreatedShare: {
            id: string;
            study_id: string;
            zone_name: string;
            state: "active" | "expired" | "revoked";
            view: string;
            created_at: string;
            expires_at: string | null;
            token: string;
            url: string;
        };
        CreatedToken: {
            id: string;
            name: string;
            role: "admin" | "user" | "worker";
            created_at: string;
            last_used_at: string | null;
            token: string;
        };
        Delivery: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            responses: components["schemas"]["ResponseDelivery"][];
            basis: "measured" | "computed" | "estimated";
        };
        Exchange: {
            round_trips: number;
            bytes: number;
            milliseconds: number;
        };
        Export: {
            id: string;
            study_id: string;
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            state: "queued" | "running" | "done" | "failed" | "cancelled";
            activity: components["schemas"]["pqzone__protocol__Progress"] | null;
            size_bytes: number | null;
            reason: string | null;
        };
        FieldProblem: {
            field: string;
            message: string;
        };
        Figure: {
            value: number;
            low: number | null;
            high: number | null;
            basis: "measured" | "computed" | "estimated";
        };
        FitCounts: {
            count: number;
            whole: number;
            trimmed: number;
            tcp: number;
            unsendable: number;
        };
        Health: {
            status: string;
            workers_online: number;
        };
        LabComparison: {
            algorithm: string;
            measured: components["schemas"]["LabResult"] | null;
            calculated: {
                [key: string]: components["schemas"]["Exchange"];
            };
            reason: string | null;
        };
        LabDelivery: {
            milliseconds: number;
            min_milliseconds: number;
            max_milliseconds: number;
            round_trips: number;
            bytes: number;
            dns_bytes: number;
            packets: number;
            response_bytes: number;
            transport: "udp" | "tcp" | "arrf";
            fallback: string | null;
            validated: boolean;
            validate_milliseconds: number;
            problem: string | null;
        };
        LabOnline: {
            signature_cache: boolean;
            queries: number;
            signatures_per_query: number;
            sign_milliseconds: number;
            median_milliseconds: number;
            p99_milliseconds: number | null;
            cpu_milliseconds: number;
            peak_rss_bytes: number;
            response_bytes: number;
            transport: "udp" | "tcp";
            queries_per_second: number;
            validated: boolean;
        };
        "LabOptions-Input": {
            query?: string | null;
            rtt_ms?: number;
            bandwidth_mbps?: number | null;
            udp_size?: number;
            repeats?: number;
            online?: boolean;
            signature_cache?: boolean;
            load_seconds?: number;
        };
        "LabOptions-Output": {
            query: string | null;
            rtt_ms: number;
            bandwidth_mbps: number | null;
            udp_size: number;
            repeats: number;
            online: boolean;
            signature_cache: boolean;
            load_seconds: number;
        };
        LabQuestion: {
            name: string | null;
            type: string;
            class: "answer" | "dnskey" | "referral-secure" | "referral-insecure" | "nxdomain" | "nodata";
            chosen: boolean;
        };
        LabResult: {
            schema: 1;
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            keys: "ksk-zsk" | "csk";
            question: components["schemas"]["LabQuestion"];
            rtt_ms: number;
            bandwidth_mbps: number | null;
            udp_size: number;
            repeats: number;
            query_bytes: number;
            response_bytes: number;
            fit: "whole" | "trimmed" | "tcp" | "unsendable";
            record_bytes: number[];
            deliveries: {
                [key: string]: components["schemas"]["LabDelivery"];
            };
            online: components["schemas"]["LabOnline"] | null;
            online_reason: string | null;
            basis: "measured";
            machine: components["schemas"]["Machine"];
        };
        LengthRange: {
            low_bytes: number;
            mean_bytes: number;
            high_bytes: number;
            max_bytes: number;
        };
        LevelRatio: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            reference_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            sign_ratio: components["schemas"]["Figure"];
            verify_ratio: components["schemas"]["Figure"];
            sign_comparison: "baseline" | "faster" | "slower" | "inconclusive";
            verify_comparison: "baseline" | "faster" | "slower" | "inconclusive";
        };
        Machine: {
            engine: string;
            arch: string;
            os: string;
            cpu_model: string;
            cores: number;
            threads: number;
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            capped: boolean;
            own_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            levels: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
            compiler: string;
            liboqs: string;
            openssl: string;
            ldns: string;
            mtl: boolean;
        };
        MtlProposal: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            responses: components["schemas"]["ResponseDelivery"][];
            basis: "measured" | "computed" | "estimated";
            proposal: "ladder-held" | "condensed-soa" | "no-soa";
            description: string;
            classes: {
                [key: string]: components["schemas"]["ClassFit"];
            };
            tcp_share: components["schemas"]["Figure"];
        };
        NewExport: {
            algorithm: string;
            denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
        };
        NewOrigin: {
            origin: string | null;
        };
        NewShare: {
            view?: string;
            expires_in_seconds?: number | null;
        };
        NewStudy: {
            algorithms?: string[];
            denials?: ("nsec" | "nsec3" | "nsec3-optout")[];
            cpu_levels?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
            rounds?: number;
            mode?: "auto" | "quick" | "full";
            budget?: number;
            baseline?: string;
            keys?: "ksk-zsk" | "csk";
            nsec3_salt?: string;
            nsec3_iterations?: number;
            threads?: number | null;
            seed?: number | null;
            lab?: components["schemas"]["LabOptions-Input"] | null;
            zone_id: string;
            worker?: string | null;
        };
        NewToken: {
            name: string;
            role?: "admin" | "user" | "worker";
        };
        Notice: {
            kind: "noisy" | "busy" | "few-rounds" | "incomplete" | "mixed-machines" | "short";
            message: string;
            remedy: string;
        };
        Operations: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            signatures_per_day: components["schemas"]["Figure"];
            ixfr_bytes_per_day: components["schemas"]["Figure"];
            cpu_seconds_per_day: components["schemas"]["Figure"] | null;
            cores_needed: components["schemas"]["Figure"] | null;
            projected_seconds: components["schemas"]["Figure"] | null;
            reason: string | null;
        };
        Page_AlgorithmListing_: {
            items: components["schemas"]["AlgorithmListing"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_PublicZoneListing_: {
            items: components["schemas"]["PublicZoneListing"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_SampleZone_: {
            items: components["schemas"]["SampleZone"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_Share_: {
            items: components["schemas"]["Share"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_StudyPreset_: {
            items: components["schemas"]["StudyPreset"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_Study_: {
            items: components["schemas"]["Study"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_Token_: {
            items: components["schemas"]["Token"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_Worker_: {
            items: components["schemas"]["Worker"][];
            next: string | null;
            next_cursor: string | null;
        };
        Page_Zone_: {
            items: components["schemas"]["Zone"][];
            next: string | null;
            next_cursor: string | null;
        };
        PairTest: {
            first: string;
            second: string;
            z: number;
            p: number;
            distinct: boolean;
        };
        Phases: {
            chain: number;
            signatures: number;
            text: number;
            ladder: number;
            verify_signatures: number | null;
            verify_chain: number | null;
        };
        PlanSummary: {
            algorithms: string[];
            size_only: string[];
            missing: string[];
            baseline: string;
            denials: ("nsec" | "nsec3" | "nsec3-optout")[];
            cpu_levels: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
            keys: "ksk-zsk" | "csk";
            nsec3_salt: string;
            nsec3_iterations: number;
            rounds: number;
            mode: "quick" | "full";
            requested_mode: "auto" | "quick" | "full";
            sample_seconds: number | null;
            seed: number;
            threads: number;
            budget_seconds: number;
            expected_seconds: components["schemas"]["Figure"];
            expected_from: "host-speeds" | "reference-speeds";
            full_seconds: components["schemas"]["Figure"];
            measurement_count: number;
            explanation: string;
            lab: components["schemas"]["LabOptions-Output"] | null;
        };
        Problem: {
            type: string;
            title: string;
            status: number;
            detail: string;
            code: string;
            cause: string;
            remedy: string;
            line: number | null;
            errors: components["schemas"]["FieldProblem"][];
        };
        PublicZoneListing: {
            id: string;
            label: string;
            description: string;
            host: string;
        };
        QueryFit: {
            name: string;
            type: string;
            class: "answer" | "dnskey" | "referral-secure" | "referral-insecure" | "nxdomain" | "nodata";
            bytes: number;
            required_bytes: number;
            fit: "whole" | "trimmed" | "tcp" | "unsendable";
            basis: "measured" | "computed" | "estimated";
            dig: string;
        };
        RankTest: {
            metric: "sign" | "verify";
            denial: "nsec" | "nsec3" | "nsec3-optout";
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            h: number;
            degrees_of_freedom: number;
            p: number;
            pairs: components["schemas"]["PairTest"][];
        };
        Report: {
            schema: 1;
            zone: components["schemas"]["ZoneSummary"];
            synthetic: boolean;
            shared: boolean;
            started_at: string | null;
            finished_at: string | null;
            plan: components["schemas"]["PlanSummary"];
            progress: components["schemas"]["pqzone__model__report__Progress"];
            what_if: components["schemas"]["WhatIf"];
            algorithms: components["schemas"]["AlgorithmListing"][];
            machines: components["schemas"]["Machine"][];
            notices: components["schemas"]["Notice"][];
            verdicts: components["schemas"]["Verdict"][];
            today: components["schemas"]["Today"] | null;
            cells: components["schemas"]["Cell"][];
            level_ratios: components["schemas"]["LevelRatio"][];
            rank_tests: components["schemas"]["RankTest"][];
            fit: components["schemas"]["ZoneFit"][];
            budgets: components["schemas"]["SignatureBudget"][];
            rollovers: components["schemas"]["Rollover"][];
            traffic_mix: components["schemas"]["TrafficMix"] | null;
            traffic: components["schemas"]["Traffic"][];
            delivery: components["schemas"]["Delivery"][];
            mtl_proposals: components["schemas"]["MtlProposal"][];
            operations: components["schemas"]["Operations"][];
            lab: components["schemas"]["LabComparison"][];
            assumptions: components["schemas"]["Assumptions"];
        };
        ResponseDelivery: {
            class: "answer" | "dnskey" | "referral-secure" | "referral-insecure" | "nxdomain" | "nodata";
            which: "median" | "largest";
            bytes: number;
            fit: "whole" | "trimmed" | "tcp" | "unsendable";
            methods: {
                [key: string]: components["schemas"]["Exchange"];
            };
        };
        Rollover: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            kind: "zsk" | "ksk" | "csk" | "algorithm";
            keys: "ksk-zsk" | "csk";
            from_algorithm: string | null;
            stages: components["schemas"]["RolloverStage"][];
            worst_stage: number;
        };
        RolloverStage: {
            name: string;
            description: string;
            dnskeys: number;
            apex: components["schemas"]["ApexResponse"][];
            responses: components["schemas"]["FitCounts"];
            tcp_share: number;
            text_bytes: number;
            wire_bytes: number;
            basis: "measured" | "computed" | "estimated";
            size_basis: "measured" | "computed" | "estimated";
        };
        RoundTime: {
            round: number;
            seconds: number;
            ratio: number | null;
        };
        SampleZone: {
            id: string;
            label: string;
            description: string;
            origin: string;
            delegations: number;
            approximate_bytes: number;
            synthetic: boolean;
        };
        Share: {
            id: string;
            study_id: string;
            zone_name: string;
            state: "active" | "expired" | "revoked";
            view: string;
            created_at: string;
            expires_at: string | null;
        };
        SharedLink: {
            view: string;
            expires_at: string | null;
            state: "queued" | "running" | "done" | "failed" | "cancelled";
            progress: components["schemas"]["StudyProgress"];
        };
        SignatureBudget: {
            all_bytes: number | null;
            p99_bytes: number | null;
            p95_bytes: number | null;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            udp_size: number;
            classes: {
                [key: string]: components["schemas"]["BudgetLimits"];
            };
            curve: components["schemas"]["BudgetPoint"][];
            marks: components["schemas"]["BudgetMark"][];
            basis: "measured" | "computed" | "estimated";
        };
        Signed: {
            keys: components["schemas"]["SignedKey"][];
            signatures: components["schemas"]["SignedCount"][];
            denial: ("nsec" | "nsec3" | "nsec3-optout") | null;
            nsec3_salt: string | null;
            nsec3_iterations: number | null;
        };
        SignedCount: {
            number: number;
            count: number;
            max_bytes: number;
        };
        SignedKey: {
            number: number;
            flags: number;
            key_bytes: number;
        };
        SizeBin: {
            low_bytes: number;
            high_bytes: number;
            count: number;
        };
        Study: {
            id: string;
            state: "queued" | "running" | "done" | "failed" | "cancelled";
            progress: components["schemas"]["StudyProgress"];
            phase: "reading" | "preparing" | "planning" | "measuring" | "lab" | "finished";
            activity: components["schemas"]["pqzone__protocol__Progress"] | null;
            waiting: string | null;
            reason: string | null;
            zone_id: string;
            zone_name: string;
            origin: string | null;
            options: components["schemas"]["StudyOptions"];
            plan: components["schemas"]["PlanSummary"] | null;
            remaining_seconds: number | null;
            worker_id: string | null;
            restarts: number;
            revision: number;
            created_at: string;
            started_at: string | null;
            finished_at: string | null;
        };
        StudyOptions: {
            algorithms: string[];
            denials: ("nsec" | "nsec3" | "nsec3-optout")[];
            cpu_levels: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
            rounds: number;
            mode: "auto" | "quick" | "full";
            budget: number;
            baseline: string;
            keys: "ksk-zsk" | "csk";
            nsec3_salt: string;
            nsec3_iterations: number;
            threads: number | null;
            seed: number | null;
            lab: components["schemas"]["LabOptions-Output"] | null;
        };
        StudyPreset: {
            id: string;
            label: string;
            description: string;
            algorithms: string[];
            denials: ("nsec" | "nsec3" | "nsec3-optout")[];
            cpu_levels: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
        };
        StudyProgress: {
            done: number;
            total: number;
            failed: number;
        };
        Timing: {
            mean_seconds: number;
            standard_error_seconds: number | null;
            median_seconds: number;
            variation: number | null;
            rounds: components["schemas"]["RoundTime"][];
            comparison: "baseline" | "faster" | "slower" | "inconclusive";
            advice: string | null;
            dunn_p: number | null;
            basis: "measured" | "computed" | "estimated";
        };
        Today: {
            source: "upload" | "chosen" | "assumed";
            algorithm: string;
            label: string;
            keys: "ksk-zsk" | "csk";
            dnskeys: number;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            description: string;
            text_bytes: components["schemas"]["Figure"];
            wire_bytes: components["schemas"]["Figure"];
            classes: {
                [key: string]: components["schemas"]["ClassFit"];
            };
            tcp_share: components["schemas"]["Figure"];
        };
        Token: {
            id: string;
            name: string;
            role: "admin" | "user" | "worker";
            created_at: string;
            last_used_at: string | null;
        };
        Traffic: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            tcp_share: components["schemas"]["Figure"];
            bytes_per_query: components["schemas"]["Figure"];
            amplification: components["schemas"]["Figure"];
            max_amplification: components["schemas"]["Figure"];
            server_cpu: components["schemas"]["Figure"];
        };
        TrafficMix: {
            preset: "root" | "tld" | "ordinary";
            edited: boolean;
            percent: {
                [key: string]: number;
            };
            presets: components["schemas"]["TrafficPreset"][];
        };
        TrafficPreset: {
            id: "root" | "tld" | "ordinary";
            label: string;
            assumption: string;
            percent: {
                [key: string]: number;
            };
        };
        Verdict: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            cpu_level: "x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native";
            outcome: "works" | "works-with-costs" | "fails";
            reasons: string[];
            checks: components["schemas"]["Check"][];
            costs: string[];
            complete: boolean;
            warning: string | null;
        };
        WhatIf: {
            udp_size: number;
            cookies: boolean;
            baseline: string | null;
            current_algorithm: string | null;
            rollover_keys: ("ksk-zsk" | "csk") | null;
            standby_ksks: number;
            standby_zsks: number;
            cds: boolean;
            traffic: ("root" | "tld" | "ordinary") | null;
            mix_answer: number | null;
            mix_dnskey: number | null;
            mix_referral_secure: number | null;
            mix_referral_insecure: number | null;
            mix_nxdomain: number | null;
            mix_nodata: number | null;
            rtt_ms: number;
            bandwidth_mbps: number;
            signature_lifetime_days: number;
            refresh_days: number | null;
            daily_change_percent: number;
            window_minutes: number;
            own_signer_seconds: number | null;
            own_signer_threads: number | null;
            verdict_denial: ("nsec" | "nsec3" | "nsec3-optout") | null;
            verdict_cpu_level: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
            min_signs_per_second: number;
            min_verifies_per_second: number;
            max_signature_bytes: number;
            max_tcp_percent: number;
            allow_unsendable: boolean;
            allow_weakened: boolean;
        };
        Worker: {
            id: string;
            name: string;
            online: boolean;
            busy: boolean;
            cpu_levels: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native")[];
            machine: components["schemas"]["Machine"];
            runnable: string[];
            last_seen_at: string;
        };
        Zone: {
            id: string;
            state: "reading" | "ready" | "refused";
            name: string;
            origin: string | null;
            source: "upload" | "sample" | "public";
            source_id: string | null;
            sha256: string | null;
            size_bytes: number | null;
            summary: components["schemas"]["ZoneSummary"] | null;
            problem: components["schemas"]["Problem"] | null;
            activity: components["schemas"]["pqzone__protocol__Progress"] | null;
            waiting: string | null;
            created_at: string;
        };
        ZoneFit: {
            algorithm: string;
            denial: "nsec" | "nsec3" | "nsec3-optout";
            udp_size: number;
            cookies: boolean;
            classes: {
                [key: string]: components["schemas"]["ClassFit"];
            };
            total: components["schemas"]["FitCounts"];
            basis: "measured" | "computed" | "estimated";
        };
        ZoneSummary: {
            origin: string;
            records: number;
            rrsets: number;
            names: number;
            delegations: number;
            secure_delegations: number;
            types: {
                [key: string]: number;
            };
            dropped: {
                [key: string]: number;
            };
            duplicates: number;
            out_of_zone: number;
            warnings: components["schemas"]["ZoneWarning"][];
            warning_count: number;
            input_bytes: number;
            text_bytes: number;
            wire_bytes: number;
            read_seconds: number;
            peak_rss_bytes: number;
            signed: components["schemas"]["Signed"] | null;
        };
        ZoneWarning: {
            line: number | null;
            kind: string;
            message: string;
        };
        pqzone__model__report__Progress: {
            done: number;
            failed: number;
            total: number;
            finished: boolean;
        };
        pqzone__protocol__Progress: {
            phase: string;
            done: number;
            total: number;
        };
    };
    responses: {
        Problem400: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem401: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem403: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem404: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem409: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem410: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem413: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem422: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem429: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem503: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        Problem507: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    list_zones: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Zone_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    create_zone: {
        parameters: {
            query?: {
                origin?: string | null;
                name?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
                "multipart/form-data": {
                    file: string;
                };
                "application/json": {
                    sample?: string | null;
                    public?: string | null;
                };
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Zone"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
            507: components["responses"]["Problem507"];
        };
    };
    get_zone: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                zone_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Zone"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    delete_zone: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                zone_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    set_zone_origin: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                zone_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewOrigin"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Zone"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_samples: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SampleZone_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_public_zones: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_PublicZoneListing_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_studies: {
        parameters: {
            query?: {
                zone_id?: string | null;
                state?: ("queued" | "running" | "done" | "failed" | "cancelled") | null;
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Study_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    create_study: {
        parameters: {
            query?: never;
            header?: {
                "idempotency-key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewStudy"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    estimate_study: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewStudy"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanSummary"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    delete_study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    follow_study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": unknown;
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    cancel_study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    rerun_study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_report: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Report"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_report_csv: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_report_markdown: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/markdown": string;
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    create_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewExport"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Export"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                export_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Export"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    delete_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                export_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    download_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                export_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/dns": string;
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    create_share: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                study_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewShare"] | null;
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedShare"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_shares: {
        parameters: {
            query?: {
                study_id?: string | null;
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Share_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    revoke_share: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                share_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_shared_report: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Report"];
                };
            };
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            410: components["responses"]["Problem410"];
            422: components["responses"]["Problem422"];
            503: components["responses"]["Problem503"];
        };
    };
    get_shared_csv: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            410: components["responses"]["Problem410"];
            422: components["responses"]["Problem422"];
            503: components["responses"]["Problem503"];
        };
    };
    get_shared_markdown: {
        parameters: {
            query?: {
                udp_size?: number;
                cookies?: boolean;
                baseline?: string | null;
                current_algorithm?: string | null;
                rollover_keys?: ("ksk-zsk" | "csk") | null;
                standby_ksks?: number;
                standby_zsks?: number;
                cds?: boolean;
                traffic?: ("root" | "tld" | "ordinary") | null;
                mix_answer?: number | null;
                mix_dnskey?: number | null;
                mix_referral_secure?: number | null;
                mix_referral_insecure?: number | null;
                mix_nxdomain?: number | null;
                mix_nodata?: number | null;
                rtt_ms?: number;
                bandwidth_mbps?: number;
                signature_lifetime_days?: number;
                refresh_days?: number | null;
                daily_change_percent?: number;
                window_minutes?: number;
                own_signer_seconds?: number | null;
                own_signer_threads?: number | null;
                verdict_denial?: ("nsec" | "nsec3" | "nsec3-optout") | null;
                verdict_cpu_level?: ("x86-64-v2" | "x86-64-v3" | "x86-64-v4" | "native") | null;
                min_signs_per_second?: number;
                min_verifies_per_second?: number;
                max_signature_bytes?: number;
                max_tcp_percent?: number;
                allow_unsendable?: boolean;
                allow_weakened?: boolean;
            };
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/markdown": string;
                };
            };
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            410: components["responses"]["Problem410"];
            422: components["responses"]["Problem422"];
            503: components["responses"]["Problem503"];
        };
    };
    get_shared_link: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SharedLink"];
                };
            };
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            410: components["responses"]["Problem410"];
            422: components["responses"]["Problem422"];
            503: components["responses"]["Problem503"];
        };
    };
    list_workers: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Worker_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    forget_worker: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                worker_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            409: components["responses"]["Problem409"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_algorithms: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_AlgorithmListing_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_presets: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_StudyPreset_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    list_tokens: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Token_"];
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedToken"];
                };
            };
            400: components["responses"]["Problem400"];
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            413: components["responses"]["Problem413"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            404: components["responses"]["Problem404"];
            422: components["responses"]["Problem422"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
    health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            503: components["responses"]["Problem503"];
        };
    };
    metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": unknown;
                };
            };
            401: components["responses"]["Problem401"];
            403: components["responses"]["Problem403"];
            429: components["responses"]["Problem429"];
            503: components["responses"]["Problem503"];
        };
    };
}
