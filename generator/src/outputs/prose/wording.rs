//! Words that AWS's tooling leaves in descriptions: macros and placeholders.

/// What a word stands for, if it is one of the macros in AWS's documentation sources.
pub fn expand(word: &str) -> Option<&str> {
    let is_stem =
        |stem: &&str| stem.len() > 1 && stem.bytes().take(2).all(|b| !b.is_ascii_lowercase());
    if let Some(stem) = word.strip_suffix("long").filter(is_stem) {
        return Some(service(stem).map_or(stem, |(long, _)| long));
    }
    if let Some(stem) = word.strip_suffix("short").filter(is_stem) {
        return Some(service(stem).map_or(stem, |(_, short)| short));
    }
    match word {
        "CFNLong" => Some("AWS CloudFormation"),
        // Other bare stems, such as `CC` and `ASM`, are also ordinary abbreviations.
        "ACD" | "ASH" | "CFN" | "CMAP" | "CW" | "CWL" | "DDB" | "GLU" | "GLUDC" | "ITE"
        | "ITSW" | "LAM" => service(word).map(|(_, short)| short),
        _ => None,
    }
}

/// A service's long and short names.
fn service(stem: &str) -> Option<(&'static str, &'static str)> {
    Some(match stem {
        "ACD" => ("AWS CodeDeploy", "CodeDeploy"),
        "ACM" => ("AWS Certificate Manager", "ACM"),
        "AO" => ("AWS Organizations", "Organizations"),
        "APSY" => ("AWS AppSync", "AppSync"),
        "AS" => ("Amazon EC2 Auto Scaling", "Auto Scaling"),
        "ASH" => ("AWS Security Hub", "Security Hub"),
        "ASM" => ("AWS Secrets Manager", "Secrets Manager"),
        "CFN" => ("AWS CloudFormation", "CloudFormation"),
        "CFNGUARD" => ("AWS CloudFormation Guard", "Guard"),
        "CLI" => ("AWS Command Line Interface", "AWS CLI"),
        "CMAP" => ("AWS Cloud Map", "Cloud Map"),
        "CW" => ("Amazon CloudWatch", "CloudWatch"),
        "CWL" => ("Amazon CloudWatch Logs", "CloudWatch Logs"),
        "DDB" => ("Amazon DynamoDB", "DynamoDB"),
        "EC2" => ("Amazon EC2", "EC2"),
        "ECS" => ("Amazon ECS", "ECS"),
        "EFS" => ("Amazon EFS", "EFS"),
        "EMP" => ("AWS Elemental MediaPackage", "MediaPackage"),
        "EMS" => ("AWS Elemental MediaStore", "MediaStore"),
        "FARGATE" => ("AWS Fargate", "Fargate"),
        "GLU" => ("AWS Glue", "Glue"),
        "GLUDC" => ("AWS Glue Data Catalog", "Glue Data Catalog"),
        "IAM" => ("AWS Identity and Access Management", "IAM"),
        "ITE" => ("AWS IoT Events", "IoT Events"),
        "ITSW" => ("AWS IoT SiteWise", "IoT SiteWise"),
        "KMS" => ("AWS Key Management Service", "KMS"),
        "LAM" => ("AWS Lambda", "Lambda"),
        "LF" => ("AWS Lake Formation", "Lake Formation"),
        "PCA" => ("AWS Private Certificate Authority", "AWS Private CA"),
        "R53AWSInt" => ("Amazon Route 53", "Route 53"),
        "SYS" => ("AWS Systems Manager", "Systems Manager"),
        _ => return None,
    })
}

/// Whether `rest`, which follows `AWS-`, starts with a noun that AWS's tooling joined by mistake.
pub fn follows_stray_hyphen(rest: &str) -> bool {
    ["account", "Region", "service"].iter().any(|noun| rest.starts_with(noun))
}

/// Drops an opening sentence that only restates a type's name, or comes from a project template.
pub fn without_placeholder(description: &str) -> &str {
    const TEMPLATE: &str = "An example resource schema demonstrating some basic constructs";
    const FILLER: [&str; 8] =
        ["resource", "type", "definition", "schema", "for", "of", "the", "an"];
    let description = description.trim();
    let (sentence, rest) = description.split_once(". ").unwrap_or((description, ""));
    let mut words = sentence.trim_end_matches('.').split_whitespace();
    let is_placeholder = words.all(|word| {
        word.contains("::") || FILLER.iter().any(|filler| word.eq_ignore_ascii_case(filler))
    }) && sentence.contains(' ')
        && sentence.contains("::");
    if is_placeholder || sentence.starts_with(TEMPLATE) { rest } else { description }
}
