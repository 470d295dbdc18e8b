"""Makes calls as the deploy role, on what an administrator prepares, and prints how each ends."""

import json
import sys

import boto3
from botocore.exceptions import ClientError

access_key, boundary = sys.argv[1:]
admin = boto3.Session()
deployer = boto3.Session(aws_access_key_id=access_key, aws_secret_access_key="unchecked")


def attempt(what, call, **arguments):
    try:
        reply = call(**arguments)
    except ClientError as error:
        print(f"{what}: {error.response['Error']['Code']}")
        return None
    print(f"{what}: done")
    return reply


def policy(**statement):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


def network():
    setup, ec2 = admin.client("ec2"), deployer.client("ec2")
    subnet = setup.describe_subnets()["Subnets"][0]["SubnetId"]

    def nat_gateway(tags):
        address = setup.allocate_address()["AllocationId"]
        gateway = setup.create_nat_gateway(SubnetId=subnet, AllocationId=address)["NatGateway"][
            "NatGatewayId"
        ]
        setup.create_tags(Resources=[address, gateway], Tags=[tags])
        association = setup.describe_addresses(AllocationIds=[address])["Addresses"][0][
            "AssociationId"
        ]
        return gateway, address, association

    gateway, address, association = nat_gateway({"Key": "chatlake:project", "Value": "chatlake"})
    ec2.delete_nat_gateway(NatGatewayId=gateway)
    attempt(
        "disassociate the address of a deleted NAT gateway",
        ec2.disassociate_address,
        AssociationId=association,
    )
    attempt("release it", ec2.release_address, AllocationId=address)
    *_, association = nat_gateway({"Key": "team", "Value": "other"})
    attempt(
        "disassociate someone else's address", ec2.disassociate_address, AssociationId=association
    )
    attempt("delete someone else's subnet", ec2.delete_subnet, SubnetId=subnet)
    attempt("make a VPC without the tag", ec2.create_vpc, CidrBlock="10.1.0.0/16")


def roles():
    setup, iam = admin.client("iam"), deployer.client("iam")
    trust = policy(Action="sts:AssumeRole", Principal={"Service": "emr-serverless.amazonaws.com"})
    name = "chatlake-dev-job-20260101000000000000000001"
    role = {"RoleName": name, "Path": "/chatlake/", "AssumeRolePolicyDocument": trust}
    attempt("make a role without the boundary", iam.create_role, **role)
    attempt("make a role", iam.create_role, PermissionsBoundary=boundary, **role)
    setup.delete_role(RoleName=name)
    attempt("read it once it is gone", iam.get_role, RoleName=name)
    attempt("read its policy", iam.get_role_policy, RoleName=name, PolicyName="chatlake")
    attempt("delete its policy", iam.delete_role_policy, RoleName=name, PolicyName="chatlake")
    attempt("delete it", iam.delete_role, RoleName=name)
    setup.create_role(RoleName="chatlake-admins", AssumeRolePolicyDocument=trust)
    attempt("delete someone else's role", iam.delete_role, RoleName="chatlake-admins")


def keys():
    setup, kms = admin.client("kms"), deployer.client("kms")
    to_iam = policy(
        Action="kms:*", Resource="*", Principal={"AWS": "arn:aws:iam::123456789012:root"}
    )
    tags = [{"TagKey": "chatlake:project", "TagValue": "chatlake"}]
    made = attempt("make a key", kms.create_key, Policy=to_iam, Tags=tags) or setup.create_key(
        Tags=tags
    )
    attempt(
        "turn on its rotation at once", kms.enable_key_rotation, KeyId=made["KeyMetadata"]["KeyId"]
    )
    attempt(
        "read its policy at once",
        kms.get_key_policy,
        KeyId=made["KeyMetadata"]["KeyId"],
        PolicyName="default",
    )
    other = setup.create_key()["KeyMetadata"]["KeyId"]
    setup.create_alias(AliasName="alias/payroll", TargetKeyId=other)
    attempt(
        "change the policy of a key with an alias", kms.put_key_policy, KeyId=other, Policy=to_iam
    )
    attempt("delete a key without the tag", kms.schedule_key_deletion, KeyId=other)


network()
roles()
keys()
